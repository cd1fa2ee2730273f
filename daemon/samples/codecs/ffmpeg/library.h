// FFmpeg's functions. They are loaded when a file first needs them, because Debian's build brings
// over a hundred other libraries with it, which would slow every start and take memory.
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#define FFMPEG_FUNCTIONS(EACH)          \
    EACH(av_dict_free)                  \
    EACH(av_dict_get)                   \
    EACH(av_dict_set)                   \
    EACH(av_find_input_format)          \
    EACH(av_frame_alloc)                \
    EACH(av_frame_free)                 \
    EACH(av_freep)                      \
    EACH(av_get_audio_frame_duration)   \
    EACH(av_get_bits_per_sample)        \
    EACH(av_log_set_level)              \
    EACH(av_malloc)                     \
    EACH(av_max_alloc)                  \
    EACH(av_packet_alloc)               \
    EACH(av_packet_free)                \
    EACH(av_packet_get_side_data)       \
    EACH(av_packet_unref)               \
    EACH(av_parser_close)               \
    EACH(av_parser_init)                \
    EACH(av_parser_parse2)              \
    EACH(av_read_frame)                 \
    EACH(av_rescale_q)                  \
    EACH(av_seek_frame)                 \
    EACH(avcodec_alloc_context3)        \
    EACH(avcodec_descriptor_get)        \
    EACH(avcodec_find_decoder)          \
    EACH(avcodec_free_context)          \
    EACH(avcodec_open2)                 \
    EACH(avcodec_parameters_to_context) \
    EACH(avcodec_receive_frame)         \
    EACH(avcodec_send_packet)           \
    EACH(avformat_alloc_context)        \
    EACH(avformat_close_input)          \
    EACH(avformat_open_input)           \
    EACH(avio_alloc_context)            \
    EACH(avio_context_free)

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name
#define FFMPEG_FIELD(name) __typeof__(name) *name;

typedef struct {
    FFMPEG_FUNCTIONS(FFMPEG_FIELD)
} Ffmpeg;

extern Ffmpeg ffmpeg;

// Fills in `ffmpeg`, the first time. NULL, or why it cannot.
const char *ffmpeg_load(void);
