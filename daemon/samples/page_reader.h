// Reads the pages of a streamed sound file that has been loaded.
#pragma once

#include "daemon/samples/sound_file.h"

typedef struct PageReader PageReader;

// `version` is the one that was loaded, and must outlive the reader.
PageReader *page_reader_open(SoundFile *sound_file, const FileVersion *version, GError **error);
void page_reader_close(PageReader *reader);

size_t page_bytes(const Sample *sample);

// A page's audio, to be released with g_free(), or NULL. `flaw` is as for sound_file_load().
float *page_reader_read(PageReader *reader, Frame page, char **flaw, GError **error);
