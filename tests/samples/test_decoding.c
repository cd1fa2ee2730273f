// Files of every kind, good and bad, loaded whole.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/encoding.h"

#include "tests/support/logged.h"
#include <cmocka.h>

#include "daemon/samples/codecs/formats.h"

enum { RATE = 48000, EDGE = 3000 };

static Loader *offline_loader(void)
{
    return soundfile_loader(RATE, SIZE_MAX, 0);
}

static double error_inside_edges(const Sample *sample, int channel, double hertz)
{
    Span inside = {EDGE, sample->frames - EDGE};
    return soundfile_error_db(sample, channel, false, inside, hertz / RATE);
}

static void every_format_keeps_its_length_and_timing(void **state)
{
    (void)state;
    static const struct {
        int format, rate;
        double error_db;
    } cases[] = {
        {SF_FORMAT_WAV | SF_FORMAT_PCM_16, 44100, -80},
        {SF_FORMAT_AIFF | SF_FORMAT_PCM_24, 22050, -110},
        {SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 96000, -110},
        {SF_FORMAT_CAF | SF_FORMAT_FLOAT, 8000, -110},
        {SF_FORMAT_W64 | SF_FORMAT_DOUBLE, 22254, -110},
        {SF_FORMAT_RF64 | SF_FORMAT_FLOAT, 384000, -110},
        // One frame of delay would measure -30 dB on the left, and -24 on the right.
        {SF_FORMAT_OGG | SF_FORMAT_VORBIS, 44100, -30},
        {SF_FORMAT_OGG | SF_FORMAT_OPUS, 48000, -30},
        {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 44100, -30},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ToneFile tone = {cases[i].format, cases[i].rate, 2, cases[i].rate / 2 + 7, .hertz = 500};
        Loader *loader = offline_loader();
        Sample *sample = soundfile_load(loader, soundfile_write("tone", tone), STREAM_AUTO);
        assert_int_equal(sample->channels, 2);
        assert_int_equal(sample->frames, llround((double)tone.frames * RATE / tone.rate));
        assert_below(error_inside_edges(sample, 0, tone.hertz), cases[i].error_db);
        assert_below(error_inside_edges(sample, 1, tone.hertz), cases[i].error_db);
        assert_null(logged_take());
        loader_free(loader);
    }
}

static void sixty_four_channels_at_the_servers_rate_are_untouched(void **state)
{
    (void)state;
    enum { FRAMES = 1500, CHANNELS = SAMPLE_CHANNELS_MAX, PAD = 10 };
    static float noise[FRAMES][CHANNELS];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < FRAMES * CHANNELS; i++)
        noise[i / CHANNELS][i % CHANNELS] = g_rand_double_range(random, -2, 2);
    ToneFile tone = {.channels = CHANNELS, .frames = FRAMES};
    Loader *loader = offline_loader();
    Sample *sample =
        soundfile_load(loader, soundfile_write_samples("noise", tone, noise[0]), STREAM_AUTO);

    for (int channel = 0; channel < CHANNELS; channel++) {
        float scratch[FRAMES + 2 * PAD];
        const float *audio = sample_window(sample, channel, false, -PAD, FRAMES + 2 * PAD, scratch);
        for (int i = -PAD; i < FRAMES + PAD; i++)
            assert_true(audio[i + PAD] == (i >= 0 && i < FRAMES ? noise[i][channel] : 0));
        assert_ptr_equal(sample_window(sample, channel, false, 5, FRAMES - 5, scratch),
                         sample_hint(sample, channel, false, 5));
    }
    loader_free(loader);
}

static void ogg_surround_comes_out_in_wav_order(void **state)
{
    (void)state;
    // The file has left, centre, right, two sides, two rears and LFE.
    static const int harmonics[] = {1, 3, 2, 8, 6, 7, 4, 5};
    ToneFile tone = {SF_FORMAT_OGG | SF_FORMAT_VORBIS, RATE, 8, 12000, .hertz = 100};
    Loader *loader = offline_loader();
    Sample *sample = soundfile_load(loader, soundfile_write("7.1", tone), STREAM_AUTO);
    for (int channel = 0; channel < tone.channels; channel++) {
        double hertz = tone.hertz * harmonics[channel] / (channel + 1);
        assert_below(error_inside_edges(sample, channel, hertz), -15);
    }
    loader_free(loader);
}

static void values_that_are_not_audio_become_silence(void **state)
{
    (void)state;
    const float values[] = {0.25f, NAN, INFINITY, -INFINITY, 1e30f, -1.5f};
    const float expected[] = {0.25f, 0, 0, 0, 0, -1.5f};
    const char *path = soundfile_write_samples("bad", (ToneFile){.frames = 6}, values);
    Loader *loader = offline_loader();
    float scratch[6];
    Sample *sample = soundfile_load(loader, path, STREAM_AUTO);
    assert_memory_equal(sample_window(sample, 0, false, 0, 6, scratch), expected, sizeof expected);
    soundfile_expect_warning("not numbers");
    loader_free(loader);
}

static void a_truncated_file_ends_where_its_audio_does(void **state)
{
    (void)state;
    static const int formats[] = {SF_FORMAT_WAV | SF_FORMAT_PCM_16,
                                  SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
                                  SF_FORMAT_OGG | SF_FORMAT_VORBIS, SF_FORMAT_OGG | SF_FORMAT_OPUS,
                                  SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        ToneFile tone = {formats[i], RATE, 1, 4 * RATE, .hertz = 441};
        const char *path = soundfile_write("cut", tone);
        soundfile_truncate(path, 0.8);
        Loader *loader = offline_loader();
        Sample *whole = soundfile_load(loader, path, STREAM_NO);
        assert_in_range(whole->frames, RATE, tone.frames * 0.85);
        assert_below(soundfile_error_db(whole, 0, false, (Span){EDGE, whole->frames}, 441.0 / RATE),
                     -25);
        assert_int_equal(soundfile_load(loader, path, STREAM_YES)->frames, whole->frames);
        loader_free(loader);
    }
}

static void damage_in_the_middle_ends_the_sound_with_a_warning(void **state)
{
    (void)state;
    ToneFile tone = {SF_FORMAT_FLAC | SF_FORMAT_PCM_16, RATE, 1, 45 * RATE, .hertz = 441};
    const char *path = soundfile_write("holed", tone);
    g_autofree char *bytes = NULL;
    size_t size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    memset(bytes + size / 2, 0x55, size / 10);
    assert_true(g_file_set_contents(path, bytes, size, NULL));

    Loader *loader = offline_loader();
    Sample *sample = soundfile_load(loader, path, STREAM_NO);
    assert_in_range(sample->frames, RATE, tone.frames - 1);
    assert_below(soundfile_error_db(sample, 0, false, (Span){0, RATE}, 441.0 / RATE), -80);
    soundfile_expect_warning("breaks off");
    loader_free(loader);
}

// RFC 3533: the checksum covers the page, with its own four bytes as zero.
static void set_opus_family(const char *path, guint8 family)
{
    enum { CHECKSUM = 22, PACKET = 28 };
    g_autoptr(GByteArray) bytes = bytes_read_from(path);
    guint8 *page = bytes->data;
    page[PACKET + 18] = family;
    guint32 sum = 0;
    memcpy(page + CHECKSUM, &sum, sizeof sum);
    for (int i = 0; i < PACKET + page[PACKET - 1]; i++) {
        sum ^= (guint32)page[i] << 24;
        for (int bit = 0; bit < 8; bit++)
            sum = sum << 1 ^ (sum >> 31 ? 0x04C11DB7 : 0);
    }
    sum = GUINT32_TO_LE(sum);
    memcpy(page + CHECKSUM, &sum, sizeof sum);
    bytes_write_to(path, bytes);
}

static void opus_is_reordered_only_if_it_is_surround(void **state)
{
    (void)state;
    static const struct {
        int family, second_harmonic;
    } cases[] = {{1, 3}, {255, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ToneFile tone = {SF_FORMAT_OGG | SF_FORMAT_OPUS, RATE, 3, 12000, .hertz = 200};
        const char *path = soundfile_write("three", tone);
        set_opus_family(path, cases[i].family);
        Loader *loader = offline_loader();
        Sample *sample = soundfile_load(loader, path, STREAM_AUTO);
        assert_below(error_inside_edges(sample, 1, tone.hertz * cases[i].second_harmonic / 2), -15);
        loader_free(loader);
    }
}

// Its first quarter of a second is far denser than the rest, or far sparser. The first kind ends in
// a second of tone.
static const char *write_unstated_mp3(ToneFile tone, bool is_dense_first)
{
    g_autofree float *samples = g_new0(float, tone.frames);
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int i = 0; i < tone.frames; i++)
        if ((i < RATE / 4) == is_dense_first)
            samples[i] = g_rand_double_range(random, -0.5, 0.5);
        else if (i > tone.frames - RATE)
            samples[i] = tone_at(tone.hertz, 0, (double)i / RATE);
    const char *path = soundfile_write_samples("vbr", tone, samples);
    g_autoptr(GByteArray) bytes = bytes_read_from(path);
    // Without its first frame, which holds the Xing header.
    static const int kilobits[] = {0,   32,  40,  48,  56,  64,  80, 96,
                                   112, 128, 160, 192, 224, 256, 320};
    bytes_write_to(
        path, g_byte_array_remove_range(bytes, 0, 144000 * kilobits[bytes->data[2] >> 4] / RATE));
    return path;
}

static void an_mp3_of_unstated_length_is_whole(void **state)
{
    (void)state;
    // Nothing says what to trim: LAME's delay, the decoder's, and the padding to a whole block.
    enum { DELAY = 576 + 529, BLOCK = 1152, TAIL = 2000 };
    ToneFile tone = {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, RATE, 1, 6 * RATE, .hertz = 500};
    for (int is_dense_first = 0; is_dense_first < 2; is_dense_first++) {
        const char *path = write_unstated_mp3(tone, is_dense_first);
        Loader *loader = offline_loader();
        Sample *whole = soundfile_load(loader, path, STREAM_NO);
        assert_in_range(whole->frames, tone.frames + DELAY, tone.frames + DELAY + 2 * BLOCK);
        assert_int_equal(soundfile_load(loader, path, STREAM_YES)->frames, whole->frames);
        assert_null(logged_take());
        loader_free(loader);
    }

    // As a stream reads it: straight to a late place, in a file that has not been measured.
    FileVersion version;
    assert_true(file_version_open(&version, write_unstated_mp3(tone, true), NULL));
    Decoder *decoder = decoder_open(&version, NULL, NULL);
    Frame first = tone.frames - 2 * TAIL;
    float tail[TAIL];
    decoder_read(decoder, first + DELAY, TAIL, tail);
    for (int i = 0; i < TAIL; i++)
        assert_below(fabs(tail[i] - tone_at(tone.hertz, 0, (double)(first + i) / RATE)), 0.01);
    decoder_close(decoder);
    file_version_close(&version);
}

static void an_mp3_may_begin_with_a_large_tag_or_with_padding(void **state)
{
    (void)state;
    enum { TAG_BYTES = 10 + (8 << 14), PADDING = 300 };
    static const guint8 tag[TAG_BYTES + PADDING] = {'I', 'D', '3', 3, 0, 0, 0, 8, 0, 0};
    ToneFile tone = {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, RATE, 1, 2 * RATE, .hertz = 500};
    for (int padding = 0; padding <= PADDING; padding += PADDING) {
        const char *path = soundfile_write("tagged.mp3", tone);
        bytes_prepend_to(path, tag, TAG_BYTES + padding);
        Loader *loader = offline_loader();
        Sample *sample = soundfile_load(loader, path, STREAM_NO);
        assert_int_equal(sample->frames, tone.frames);
        assert_below(error_inside_edges(sample, 0, tone.hertz), -30);
        assert_int_equal(soundfile_load(loader, path, STREAM_YES)->frames, tone.frames);
        assert_null(logged_take());
        loader_free(loader);
    }
}

static void an_mp3_plays_on_past_a_damaged_stretch(void **state)
{
    (void)state;
    ToneFile tone = {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, RATE, 1, 8 * RATE, .hertz = 500};
    const char *path = soundfile_write("holed", tone);
    g_autoptr(GByteArray) bytes = bytes_read_from(path);
    enum { HOLE = 4096 };
    memset(bytes->data + bytes->len / 4, 0, HOLE);
    bytes_write_to(path, bytes);
    Loader *loader = offline_loader();
    Frame left = tone.frames * (bytes->len - 2 * HOLE) / bytes->len;
    assert_in_range(soundfile_load(loader, path, STREAM_NO)->frames, left, tone.frames);
    loader_free(loader);
}

static void joined_mp3s_play_in_turn(void **state)
{
    (void)state;
    ToneFile tone = {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, RATE, 1, 4 * RATE, .hertz = 500};
    const char *path = soundfile_write("joined", tone);
    g_autoptr(GByteArray) bytes = bytes_read_from(path);
    bytes_prepend_to(path, bytes->data, bytes->len);
    Loader *loader = offline_loader();
    enum { PADDING_MAX = 6 * 1152 };
    assert_in_range(soundfile_load(loader, path, STREAM_NO)->frames, 2 * tone.frames,
                    2 * tone.frames + PADDING_MAX);
    assert_null(logged_take());
    loader_free(loader);
}

static void expect_failure(const char *path, StreamMode mode, const char *words)
{
    Loader *loader = offline_loader();
    Sample *sample = loader_sample(loader, path, mode, (LoopPoints){0});
    assert_int_equal(loader_require(loader, sample), LOAD_FAILED);
    const char *failure = loader_failure(loader, sample);
    if (!g_str_has_prefix(failure, path) || !strstr(failure, words))
        fail_msg("expected \"%s\" in \"%s\"", words, failure);
    assert_int_equal(loader_memory(loader), 0);
    loader_free(loader);
}

static void unusable_files_say_why(void **state)
{
    (void)state;
    expect_failure(soundfile_path("missing"), STREAM_AUTO, "no such file");
    expect_failure(soundfile_path("."), STREAM_AUTO, "is a folder");
    assert_int_equal(mkfifo(soundfile_path("fifo"), 0600), 0);
    expect_failure(soundfile_path("fifo"), STREAM_AUTO, "is a pipe");
    assert_true(g_file_set_contents(soundfile_path("empty"), "", 0, NULL));
    expect_failure(soundfile_path("empty"), STREAM_AUTO, "is empty");
    assert_true(g_file_set_contents(soundfile_path("text"), "These are only words.", -1, NULL));
    expect_failure(soundfile_path("text"), STREAM_AUTO, "cannot be decoded");
    assert_int_equal(rename(soundfile_path("text"), soundfile_path("text.mp3")), 0);
    expect_failure(soundfile_path("text.mp3"), STREAM_AUTO, "cannot be decoded");

    expect_failure(soundfile_write("header", (ToneFile){0}), STREAM_AUTO, "no audio");
    expect_failure(soundfile_write("wide", (ToneFile){.channels = 65, .frames = 9}), STREAM_AUTO,
                   "65 channels");
    expect_failure(soundfile_write("slow", (ToneFile){.rate = 5, .frames = 9}), STREAM_AUTO,
                   "5 Hz");
    if (geteuid() != 0) {
        assert_int_equal(chmod(soundfile_write("private", (ToneFile){.frames = 9}), 0), 0);
        expect_failure(soundfile_path("private"), STREAM_AUTO, "permission denied");
    }
}

static void a_file_too_large_to_hold_must_stream(void **state)
{
    (void)state;
    // Small on disk, and 48 times as many frames at the server's rate.
    ToneFile tone = {SF_FORMAT_WAV | SF_FORMAT_PCM_U8, 1000, .frames = WHOLE_BYTES_MAX / 4 / 47};
    float *silence = g_new0(float, tone.frames);
    const char *path = soundfile_write_samples("long", tone, silence);
    g_free(silence);
    expect_failure(path, STREAM_NO, "stream = auto");

    Loader *loader = offline_loader();
    assert_int_equal(soundfile_load(loader, path, STREAM_AUTO)->frames, tone.frames * 48);
    assert_below(loader_memory(loader), 1 << 20);
    loader_free(loader);
}

static void sound_files_are_known_by_their_ending(void **state)
{
    (void)state;
    assert_int_equal(format_ending("steps/grass.1.WAV"), ENDING_FIRST_CHOICE);
    assert_int_equal(format_ending("a.mp2"), ENDING_FIRST_CHOICE);
    assert_int_equal(format_ending("a.m4a"), ENDING_SECOND_CHOICE);
    assert_int_equal(format_ending("a.wma"), ENDING_UNPLAYABLE);
    static const char *const others[] = {"a.wav/notes", "wav", "a.wa", "a."};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        assert_int_equal(format_ending(others[i]), ENDING_OTHER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        soundfile_test(every_format_keeps_its_length_and_timing),
        soundfile_test(sixty_four_channels_at_the_servers_rate_are_untouched),
        soundfile_test(ogg_surround_comes_out_in_wav_order),
        soundfile_test(values_that_are_not_audio_become_silence),
        soundfile_test(a_truncated_file_ends_where_its_audio_does),
        soundfile_test(damage_in_the_middle_ends_the_sound_with_a_warning),
        soundfile_test(opus_is_reordered_only_if_it_is_surround),
        soundfile_test(an_mp3_of_unstated_length_is_whole),
        soundfile_test(an_mp3_may_begin_with_a_large_tag_or_with_padding),
        soundfile_test(an_mp3_plays_on_past_a_damaged_stretch),
        soundfile_test(joined_mp3s_play_in_turn),
        soundfile_test(unusable_files_say_why),
        soundfile_test(a_file_too_large_to_hold_must_stream),
        cmocka_unit_test(sound_files_are_known_by_their_ending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
