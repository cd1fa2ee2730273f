// Other people's text, on its way to a terminal, a log or a file of lines.
#pragma once

// The bytes of the control character at `text`, or 0 if it is none.
int control_length(const char *text);

// Turns each control character into '?' in place, so that the text can neither begin a line nor
// steer a terminal. Returns `text`.
char *make_printable(char *text);
