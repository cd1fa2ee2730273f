#include "tests/support/encoding.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { PIECE_FRAMES = 2048 };

static const Encoding ENCODINGS[] = {
    {"16.wav", "-c:a pcm_s16le", false, {8000, 48000}, {1, 64}},
    {"24.wav", "-c:a pcm_s24le", false, {44100, 96000}, {2, 6}},
    {"rf64.wav", "-c:a pcm_f32le -rf64 always", false, {22050, 48000}, {1, 4}},
    {"a.w64", "-c:a pcm_s32le", false, {44100, 192000}, {2, 3}},
    {"a.aiff", "-c:a pcm_s24be", false, {32000, 44100}, {1, 2}},
    {"a.au", "-c:a pcm_s16be", false, {8000, 44100}, {1, 2}},
    {"a.caf", "-c:a pcm_s16le", false, {44100, 48000}, {1, 2}},
    {"piped.caf", "-c:a pcm_s16le -seekable 0", false, {44100, 48000}, {1, 2}},
    {"alac.caf", "-c:a alac", false, {44100, 48000}, {1, 2}},
    {"a.flac", "-c:a flac", false, {44100, 96000}, {2, 8}},
    {"flac.oga", "-c:a flac -page_duration 100000", false, {22050, 48000}, {1, 6}},
    {"alac.m4a", "-c:a alac", false, {44100, 96000}, {2, 6}},
    {"a.wv", "-c:a wavpack", false, {44100, 88200}, {1, 6}},
    {"flac.mka", "-c:a flac", false, {44100, 48000}, {1, 2}},
    {"vorbis.ogg", "-c:a libvorbis -page_duration 100000", true, {22050, 48000}, {1, 6}},
    {"a.opus", "-c:a libopus -page_duration 100000", true, {48000, 48000}, {2, 6}},
    {"cbr.mp3", "-c:a libmp3lame", true, {22050, 48000}, {1, 2}},
    {"vbr.mp3", "-c:a libmp3lame -q:a 2", true, {32000, 44100}, {1, 2}},
    {"aac.m4a", "-c:a aac -aac_pns 0", true, {44100, 48000}, {2, 6}},
    {"opus.webm", "-c:a libopus", true, {48000, 48000}, {1, 6}},
    {"vorbis.webm", "-c:a libvorbis", true, {44100, 48000}, {1, 2}, true},
    {"raw.aac", "-c:a aac -aac_pns 0", true, {24000, 44100}, {1, 2}, true, 1024},
    {"a.mp2", "-c:a mp2", true, {32000, 48000}, {1, 2}, true, 481},
};

const char *encode(const char *name, const char *arguments, ...)
{
    va_list values;
    va_start(values, arguments);
    g_autofree char *middle = g_strdup_vprintf(arguments, values);
    va_end(values);
    g_autofree char *folder = g_shell_quote(soundfile_path("."));
    g_autofree char *command =
        g_strdup_printf("env -C %s ffmpeg -nostdin -v error -y %s %s", folder, middle, name);
    g_auto(GStrv) words = NULL;
    int status = -1;
    assert_true(g_shell_parse_argv(command, NULL, &words, NULL));
    // With no folder to enter and nothing to close, GLib need not copy a sanitizer's vast memory.
    g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL,
                 NULL, NULL, NULL, &status, NULL);
    if (status != 0)
        fail_msg("failed: %s", command);
    return soundfile_path(name);
}

GByteArray *bytes_read_from(const char *path)
{
    char *bytes;
    size_t size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_byte_array_new_take((guint8 *)bytes, size);
}

void bytes_write_to(const char *path, const GByteArray *bytes)
{
    soundfile_write_bytes(path, bytes->data, bytes->len);
}

void bytes_prepend_to(const char *path, const void *start, size_t size)
{
    g_autoptr(GByteArray) bytes = bytes_read_from(path);
    bytes_write_to(path, g_byte_array_prepend(bytes, start, size));
}

void bytes_append_to(const char *path, const void *end, size_t size)
{
    g_autoptr(GByteArray) bytes = bytes_read_from(path);
    bytes_write_to(path, g_byte_array_append(bytes, end, size));
}

guint8 *bytes_find(const GByteArray *bytes, const char *name)
{
    guint8 *found = memmem(bytes->data, bytes->len, name, 4);
    assert_non_null(found);
    return found;
}

float *sample_play(Loader *loader, Sample *sample, int channel, bool looping, Span span)
{
    StreamLink *link = loader_stream_link(loader);
    float *audio = g_new(float, span.end - span.start);
    for (Frame first = span.start; first < span.end; first += PIECE_FRAMES) {
        int count = (int)MIN(PIECE_FRAMES, span.end - first);
        float *piece = audio + (first - span.start);
        link->now += count;
        if (sample->is_streamed)
            sample_expect(sample, looping, first, count, 1, link);
        loader_step(loader);
        memmove(piece, sample_window(sample, channel, looping, first, count, piece),
                count * sizeof(float));
    }
    return audio;
}

int test_each_encoding(void (*test)(void **state))
{
    struct CMUnitTest tests[G_N_ELEMENTS(ENCODINGS)];
    for (size_t i = 0; i < G_N_ELEMENTS(ENCODINGS); i++)
        tests[i] = (struct CMUnitTest){ENCODINGS[i].name, test, soundfile_setup, soundfile_teardown,
                                       (void *)&ENCODINGS[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
