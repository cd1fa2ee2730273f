// Values that are valid, but that their writer probably meant otherwise.
#pragma once

#include "protocol/osc/message.h"
#include "protocol/schema/schema.h"

// Each gives advice, or NULL. The message is a score's, whose atoms are all text.
const char *doubt_text(KeyId id, const char *text);
const char *doubt_message(const Message *message);
