// The first audio track of a file: its packets, one at a time, and their decoder. FFmpeg is given
// the file's bytes and its container's name, and can open nothing else.
#pragma once

#include "daemon/base/realtime.h"
#include "daemon/samples/codecs/ffmpeg/library.h"
#include "daemon/samples/codecs/raw_file.h"

typedef struct {
    AVIOContext *io;
    AVFormatContext *format;
    AVStream *stream;
    AVCodecContext *decoder;
    AVCodecParserContext *parser; // for the codecs whose packets vary in length
    AVPacket *packet;
    AVFrame *frame;
} Track;

// NULL, or why not. Close it in either case. `option` is one of the container's to switch on, or
// NULL.
const char *track_open(Track *track, RawFile *file, const char *container, const char *option);
void track_close(Track *track);

bool track_is_in(const Track *track, const char *container);

// Reads the next one into `packet`. False at the end.
bool track_read_packet(Track *track);
// What that packet decodes to, if that is known without decoding it, else `usual`. Ask once.
Frame track_count_frames(Track *track, Frame usual);

// Forgets every packet so far. False if there is no memory.
bool track_restart_decoder(Track *track);
// Gives the packet to the decoder, and takes a first `frame` from it. These return FFmpeg's errors.
int track_decode_packet(Track *track);
int track_take_frame(Track *track);
