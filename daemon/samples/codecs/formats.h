// The formats of sound files: which library decodes each, and how their names end.
#pragma once

#include "daemon/samples/codecs/codec.h"

// Looks at the start of the file in `codec->raw`, and sets what a codec needs before it is opened.
void format_identify(Codec *codec);

// Of two files with one name, the sound is the one whose ending comes later here.
typedef enum {
    ENDING_OTHER,
    ENDING_UNPLAYABLE, // audio or music that earfield has no decoder for
    ENDING_SECOND_CHOICE,
    ENDING_FIRST_CHOICE,
} Ending;

Ending format_ending(const char *path);
