// Files of every format that are cut short or damaged, or that point at other files.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "tests/support/encoding.h"
#include "tests/support/logged.h"

#include <cmocka.h>

enum { FRAMES = 100000, TRIALS = 24, HEADER_BYTES = 600 };

static GHashTable *encoded; // the bytes of each encoding's file, which several tests spoil

// Noise spreads a file's bytes evenly over its time.
static const char *encode_noise(const Encoding *encoding)
{
    const char *path = soundfile_path(encoding->name);
    if (g_hash_table_contains(encoded, encoding)) {
        bytes_write_to(path, g_hash_table_lookup(encoded, encoding));
        return path;
    }
    encode(encoding->name, "-f lavfi -i anoisesrc=r=%d:a=0.3:seed=1 -af atrim=end_sample=%d %s",
           encoding->rates[1], FRAMES, encoding->arguments);
    g_hash_table_insert(encoded, (void *)encoding, bytes_read_from(path));
    return path;
}

// Plays what it can of the file. True if it is refused or warned of, by name.
static bool is_named(const char *path, int rate, StreamMode mode)
{
    Loader *loader = soundfile_loader(rate, SIZE_MAX, 0);
    Sample *sample = loader_sample(loader, path, mode, (LoopPoints){0});
    sample_retain(sample);
    bool is_ready = loader_require(loader, sample) == LOAD_READY;
    if (is_ready) {
        Span span = {0, MIN(sample->frames, 2 * FRAMES)};
        g_autofree float *audio = sample_play(loader, sample, 0, false, span);
        for (Frame n = 0; n < span.end; n++)
            assert_true(isfinite(audio[n]));
    }
    g_autofree char *said = is_ready ? logged_take() : g_strdup(loader_failure(loader, sample));
    loader_free(loader);
    return said && g_str_has_prefix(said, path);
}

static void a_truncated_file_is_named(void **state)
{
    const Encoding *encoding = *state;
    const char *path = encode_noise(encoding);
    assert_false(is_named(path, encoding->rates[1], STREAM_NO));
    soundfile_truncate(path, 0.6173);
    // These state no length, and any part of them is a valid file.
    bool can_tell = !strstr("piped.caf a.mp2", encoding->name);
    for (StreamMode mode = STREAM_YES; mode <= STREAM_NO; mode++)
        assert_true(is_named(path, encoding->rates[1], mode) || !can_tell);

    g_autofree char *flaw = NULL;
    assert_true(!sound_file_check(path, (LoopPoints){0}, &flaw, NULL).channels || flaw ||
                !can_tell);
    soundfile_truncate(path, 0.0005);
    assert_true(is_named(path, encoding->rates[1], STREAM_NO));
}

static void a_damaged_stretch_is_named(void **state)
{
    const Encoding *encoding = *state;
    const char *path = encode_noise(encoding);
    g_autoptr(GByteArray) bytes = bytes_read_from(path);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = bytes->len / 2; i < bytes->len * 0.7; i++)
        bytes->data[i] = g_rand_int(random);
    bytes_write_to(path, bytes);
    // Any bytes at all are samples.
    bool can_tell = !strstr(encoding->arguments, "pcm_");
    for (StreamMode mode = STREAM_YES; mode <= STREAM_NO; mode++)
        assert_true(is_named(path, encoding->rates[1], mode) || !can_tell);
}

static void a_damaged_header_leaves_nothing_behind(void **state)
{
    const Encoding *encoding = *state;
    const char *path = encode_noise(encoding);
    g_autoptr(GByteArray) good = bytes_read_from(path);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    unsigned descriptors = open_descriptors();
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(GByteArray) bytes =
            g_byte_array_append(g_byte_array_new(), good->data, good->len);
        for (int i = 0; i < 3; i++) {
            guint at = g_rand_int_range(random, 0, HEADER_BYTES >> trial % 4);
            // An M4A file's header is at its end.
            bytes->data[trial % 3 ? at : bytes->len - 1 - at] = i ? g_rand_int(random) : 0xFF;
        }
        bytes_write_to(path, bytes);
        is_named(path, encoding->rates[1], trial % 2 ? STREAM_YES : STREAM_AUTO);
    }
    assert_int_equal(open_descriptors(), descriptors);
}

static void a_change_of_format_midway_is_named(void **state)
{
    (void)state;
    static const char *const endings[] = {"flac", "ogg", "mp3", "aac"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *name = g_strconcat("a.", endings[i], NULL);
        g_autoptr(GByteArray) second =
            bytes_read_from(encode(name, "-f lavfi -i sine=r=32000:d=1 -ac 2"));
        const char *path = encode(name, "-f lavfi -i sine=r=48000:d=1");
        bytes_append_to(path, second->data, second->len);
        assert_true(is_named(path, 48000, STREAM_NO));
        assert_true(is_named(path, 48000, STREAM_YES));
    }
}

static void a_file_cannot_lead_to_another(void **state)
{
    (void)state;
    const char *other = encode("other.mp3", "-f lavfi -i sine=d=1");
    int watch = inotify_init1(IN_NONBLOCK);
    assert_true(inotify_add_watch(watch, other, IN_OPEN) >= 0);
    static const char *const lists[] = {
        "ffconcat version 1.0\nfile other.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp3\n#EXT-X-ENDLIST\n",
        "\n#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp3\n#EXT-X-ENDLIST\n",
    };
    char event[sizeof(struct inotify_event) + NAME_MAX + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        assert_true(g_file_set_contents(soundfile_path("list.mp3"), lists[i], -1, NULL));
        assert_true(is_named(soundfile_path("list.mp3"), 48000, STREAM_NO));
        assert_int_equal(read(watch, event, sizeof event), -1);
    }
    // FFmpeg's own program does follow such a list.
    assert_true(g_file_set_contents(soundfile_path("list.mp3"), lists[0], -1, NULL));
    encode("followed.wav", "-i list.mp3");
    assert_true(read(watch, event, sizeof event) > 0);
    close(watch);
}

int main(void)
{
    encoded = g_hash_table_new(NULL, NULL);
    const struct CMUnitTest tests[] = {
        soundfile_test(a_change_of_format_midway_is_named),
        soundfile_test(a_file_cannot_lead_to_another),
    };
    return test_each_encoding(a_truncated_file_is_named) +
           test_each_encoding(a_damaged_stretch_is_named) +
           test_each_encoding(a_damaged_header_leaves_nothing_behind) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
