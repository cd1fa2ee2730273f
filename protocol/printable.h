// Other people's text, on its way to a terminal, a log or a file of lines.
#pragma once

// Turns each control character into '?' in place, so that the text can neither begin a line nor
// steer a terminal. Returns `text`.
char *make_printable(char *text);
