// All that earfieldctl prints of other people's text passes through here, one line a call.
#pragma once

#include <glib.h>
#include <stdio.h>

#include "protocol/osc/message.h"

void print_line(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

void print_values(const Message *message);
void print_message(const Message *message);
void print_score_line(double seconds, const Message *message);
