// Values that are numbers: their count, their range, and the rules between them.
#pragma once

#include "protocol/schema/parser.h"

bool parser_begins_with_number(const Atom *atom);
bool parser_check_finite(double number, GError **error);
// Clamps a message's number, and refuses a scene's.
bool parser_fit_range(const Parser *parser, double *number);
Setting *parser_take_numbers(Parser *parser);
Setting *parser_take_points(Parser *parser);
