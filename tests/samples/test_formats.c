// Every format, as `ffmpeg` makes it, held against its source: loaded and streamed, once and
// looped.
#include <FLAC/stream_encoder.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "tests/support/encoding.h"
#include "tests/support/logged.h"

#include <cmocka.h>

enum { FRAMES = 150001, LAPS = 3, NEAR_SEAM = 2500, PADDING_MAX = 2 * 1152, SEEK_FRAMES = 3000 };

// A seamless loop of two tones in each channel, which does not begin at zero.
typedef struct {
    int rate, channels, bits;
} Source;

// Encoders keep only the lowest tones of this one, and shift their phase.
static bool is_lfe(Source source, int channel)
{
    return source.channels == 6 && channel == 3;
}

static float work_out_source(Source source, int channel, Frame frame)
{
    double hertz = is_lfe(source, channel) ? 50 : 310 + 9 * channel;
    double phase = 2 * M_PI * round(hertz * FRAMES / source.rate) * (double)frame / FRAMES;
    double value = 0.3 * sin(phase + 1) + (is_lfe(source, channel) ? 0 : 0.1 * sin(3 * phase + 2));
    return (float)ldexp(round(ldexp(value, source.bits - 1)), 1 - source.bits);
}

// One lap of a channel. It lasts until another source's is asked for.
static const float *source_lap(Source source, int channel)
{
    static struct {
        Source source;
        float samples[FRAMES];
    } known[SAMPLE_CHANNELS_MAX];
    if (memcmp(&known[channel].source, &source, sizeof source) != 0) {
        known[channel].source = source;
        for (Frame n = 0; n < FRAMES; n++)
            known[channel].samples[n] = work_out_source(source, channel, n);
    }
    return known[channel].samples;
}

static void write_source(Source source)
{
    g_autofree float *samples = g_new(float, (size_t)FRAMES *source.channels);
    for (int channel = 0; channel < source.channels; channel++) {
        const float *lap = source_lap(source, channel);
        for (int n = 0; n < FRAMES; n++)
            samples[n * source.channels + channel] = lap[n];
    }
    soundfile_write_samples("source.wav", (ToneFile){0, source.rate, source.channels, FRAMES},
                            samples);
}

static double error_power(const float *audio, Span span, Source source, int channel, Frame delay)
{
    const float *lap = source_lap(source, channel);
    double sum = 0;
    for (Frame n = span.start; n < span.end; n++)
        sum += pow(audio[n - span.start] - lap[(n - delay + FRAMES) % FRAMES], 2);
    return sum / (double)(span.end - span.start);
}

// A lossy file is near its source, and nearer than it would be a frame early or late.
static void expect_source(const float *audio, Span span, Source source, int channel,
                          const Encoding *encoding)
{
    Frame delay = encoding->delay;
    double error = error_power(audio, span, source, channel, delay);
    if (!encoding->is_lossy) {
        assert_true(error == 0);
        return;
    }
    assert_below(10 * log10(error), -25);
    if (is_lfe(source, channel))
        return;
    assert_below(error, error_power(audio, span, source, channel, delay - 1));
    assert_below(error, error_power(audio, span, source, channel, delay + 1));
}

// A pop is a sharp corner in what the codec has added: one above -60 dBFS that stands out.
static void expect_no_pop(const float *laps, Source source, int channel)
{
    // A step comes through at its own height. An error in the level of the tones hardly does.
    const float *lap = source_lap(source, channel);
    double corners[2] = {0}, oldest = 0, older = 0, old = 0;
    for (Frame n = NEAR_SEAM - 3; n < LAPS * FRAMES - NEAR_SEAM; n++) {
        double added = laps[n + 3] - lap[(n + 3) % FRAMES];
        double corner = fabs(0.5 * (oldest - added) - 1.5 * (older - old));
        bool is_near = (n + NEAR_SEAM) % FRAMES < 2 * NEAR_SEAM;
        if (n >= NEAR_SEAM && corner > corners[is_near])
            corners[is_near] = corner;
        oldest = older, older = old, old = added;
    }
    assert_below(corners[true], fmax(0.001, 1.5 * corners[false]));
}

static void check_channel(Loader *loader, Sample *sample, Source source, int channel,
                          const Encoding *encoding)
{
    Span late = {FRAMES - 5 * SEEK_FRAMES, FRAMES - 4 * SEEK_FRAMES};
    g_autofree float *sought = sample_play(loader, sample, channel, false, late);
    expect_source(sought, late, source, channel, encoding);

    Span whole = {encoding->delay, encoding->delay + FRAMES};
    whole.end = MIN(whole.end, sample->frames);
    g_autofree float *once = sample_play(loader, sample, channel, false, whole);
    expect_source(once, whole, source, channel, encoding);
    for (Frame n = late.start; n < late.end; n++)
        assert_below(fabsf(sought[n - late.start] - once[n - whole.start]), 1e-5);
    if (encoding->has_padding)
        return;

    g_autofree float *laps = sample_play(loader, sample, channel, true, (Span){0, LAPS * FRAMES});
    for (Frame lap = 0; lap < LAPS; lap++)
        expect_source(laps + lap * FRAMES, whole, source, channel, encoding);
    expect_no_pop(laps, source, channel);
}

static void check_file(const char *path, Source source, const Encoding *encoding)
{
    print_message("%s, %d Hz, %d channels\n", encoding->name, source.rate, source.channels);
    for (StreamMode mode = STREAM_YES; mode <= STREAM_NO; mode++) {
        Loader *loader = soundfile_loader(source.rate, SIZE_MAX, 0);
        Sample *sample = soundfile_load(loader, path, mode);
        assert_int_equal(sample->is_streamed, mode == STREAM_YES);
        assert_int_equal(sample->channels, source.channels);
        assert_in_range(sample->frames, FRAMES, FRAMES + encoding->has_padding * PADDING_MAX);
        for (int channel = 0; channel < source.channels; channel += channel < 7 ? 1 : 28)
            check_channel(loader, sample, source, channel, encoding);
        assert_null(logged_take());
        loader_free(loader);
    }
}

static void a_format_matches_its_source(void **state)
{
    const Encoding *encoding = *state;
    for (int i = 0; i < 2; i++) {
        Source source = {encoding->rates[i], encoding->channels[i], 16};
        write_source(source);
        check_file(encode(encoding->name, "-i source.wav %s", encoding->arguments), source,
                   encoding);
    }
}

// `ffmpeg` writes only 16 and 24 bits.
static void flac_of_any_depth_matches_its_source(void **state)
{
    (void)state;
    static const int depths[] = {8, 12, 20, 32};
    for (size_t i = 0; i < G_N_ELEMENTS(depths); i++) {
        Source source = {44100, 2, depths[i]};
        const char *path = soundfile_path("deep.flac");
        FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
        FLAC__stream_encoder_set_bits_per_sample(encoder, source.bits);
        assert_int_equal(FLAC__stream_encoder_init_file(encoder, path, NULL, NULL), 0);
        const float *left = source_lap(source, 0), *right = source_lap(source, 1);
        for (Frame n = 0; n < FRAMES; n++) {
            FLAC__int32 frame[] = {(FLAC__int32)ldexp(left[n], source.bits - 1),
                                   (FLAC__int32)ldexp(right[n], source.bits - 1)};
            assert_true(FLAC__stream_encoder_process_interleaved(encoder, frame, 1));
        }
        assert_true(FLAC__stream_encoder_finish(encoder));
        FLAC__stream_encoder_delete(encoder);
        check_file(path, source, &(Encoding){"deep.flac"});
    }
}

static const Source PLAIN = {48000, 2, 16};

static GByteArray *make_wav(const char *arguments)
{
    write_source(PLAIN);
    return bytes_read_from(encode("odd.wav", "-i source.wav %s", arguments));
}

static void check_wav(const GByteArray *bytes, const char *name)
{
    bytes_write_to(soundfile_path("odd.wav"), bytes);
    check_file(soundfile_path("odd.wav"), PLAIN, &(Encoding){name});
}

static void bw64_matches_its_source(void **state)
{
    (void)state;
    g_autoptr(GByteArray) bytes = make_wav("-rf64 always");
    bytes->data[0] = 'B';
    bytes->data[1] = 'W';
    check_wav(bytes, "BW64");
}

// Appends a sampler chunk, and mends the file's size, which is at `size_at`.
static void check_loop(const char *arguments, const void *header, guint length, int size_at)
{
    const guint32 chunk[16] = {0, 0, 0, 60, 0, 0, 0, 1, 0, 1, 0, 2000, 8999};
    g_autoptr(GByteArray) bytes = make_wav(arguments);
    guint64 size;
    memcpy(&size, bytes->data + size_at, sizeof size);
    size += length + sizeof chunk;
    memcpy(bytes->data + size_at, &size, sizeof size);
    g_byte_array_append(bytes, header, length);
    g_byte_array_append(bytes, (const guint8 *)chunk, sizeof chunk);
    bytes_write_to(soundfile_path("odd.wav"), bytes);
    Loader *loader = soundfile_loader(48000, SIZE_MAX, 0);
    const Sample *sample = soundfile_load(loader, soundfile_path("odd.wav"), STREAM_NO);
    assert_int_equal(sample->frames, FRAMES);
    assert_int_equal(sample->loop_start, 2000);
    assert_int_equal(sample->loop_end, 9000);
    assert_below(fabsf(sample->held[0] - source_lap(PLAIN, 0)[0]), 1e-4);
    loader_free(loader);
}

static void rf64_and_w64_may_have_a_loop(void **state)
{
    (void)state;
    check_loop("-rf64 always", "smpl\x40\0\0\0", 8, 20);
    check_loop("-f w64 -c:a pcm_s32le",
               "smpl\xF3\xAC\xD3\x11\x8C\xD1\0\xC0\x4F\x8E\xDB\x8A\x58\0\0\0\0\0\0\0", 24, 16);
}

static void a_wav_whose_sizes_were_never_written_is_whole(void **state)
{
    (void)state;
    static const guint32 sizes[][2] = {{0, 0}, {36, 0}, {0xFFFFFFFF, 0xFFFFFFFF}};
    g_autoptr(GByteArray) bytes = make_wav("");
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        memcpy(bytes->data + 4, &sizes[i][0], 4);
        memcpy(bytes_find(bytes, "data") + 4, &sizes[i][1], 4);
        check_wav(bytes, "unfinished");
    }
}

static void a_wav_may_have_its_data_before_its_format(void **state)
{
    (void)state;
    enum { RIFF_HEADER = 12 };
    g_autoptr(GByteArray) bytes = make_wav("");
    guint size = bytes_find(bytes, "data") - bytes->data - RIFF_HEADER;
    g_autofree guint8 *chunks = g_memdup2(bytes->data + RIFF_HEADER, size);
    g_byte_array_append(g_byte_array_remove_range(bytes, RIFF_HEADER, size), chunks, size);
    check_wav(bytes, "data first");
}

static void a_wav_may_hold_24_bits_at_either_end_of_32(void **state)
{
    (void)state;
    enum { BITS = 8 + 14, HIGH = 0, LOW_WITH_SIGN, LOW };
    for (int kind = HIGH; kind <= LOW; kind++) {
        g_autofree int *samples = g_new(int, 2 * FRAMES);
        for (int i = 0; i < 2 * FRAMES; i++) {
            samples[i] =
                (int)ldexp(source_lap((Source){48000, 2, 24}, i % 2)[i / 2], kind ? 23 : 31);
            samples[i] &= kind == LOW ? 0xFFFFFF : -1;
        }
        const char *path = soundfile_path("24.wav");
        SNDFILE *file =
            sf_open(path, SFM_WRITE, &(SF_INFO){0, 48000, 2, SF_FORMAT_WAV | SF_FORMAT_PCM_32});
        sf_writef_int(file, samples, FRAMES);
        sf_close(file);
        g_autoptr(GByteArray) bytes = bytes_read_from(path);
        bytes_find(bytes, "fmt ")[BITS] = 24;
        bytes_write_to(path, bytes);
        check_file(path, (Source){48000, 2, 24}, &(Encoding){"24 in 32"});
    }
}

static void any_format_may_follow_an_id3_tag(void **state)
{
    (void)state;
    static const guint8 tag[10 + (2 << 14)] = {'I', 'D', '3', 3, 0, 0, 0, 2, 0, 0};
    static const Encoding encodings[] = {{"a.wav"}, {"a.flac"}, {"a.aiff"}, {"a.ogg", "", true}};
    write_source(PLAIN);
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        const char *path = encode(encodings[i].name, "-i source.wav");
        bytes_prepend_to(path, tag, sizeof tag);
        check_file(path, PLAIN, &encodings[i]);
    }
}

static void an_mp3_may_end_in_tags_with_a_picture(void **state)
{
    (void)state;
    enum { PICTURE = 60000, FOOTER = 32, ID3V1 = 128 };
    static guint8 tags[PICTURE + FOOTER + ID3V1];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < PICTURE; i++)
        tags[i] = g_rand_int(random);
    const guint32 numbers[] = {2000, PICTURE + FOOTER, 1};
    g_strlcpy((char *)tags + PICTURE, "APETAGEX", FOOTER);
    memcpy(tags + PICTURE + 8, numbers, sizeof numbers);
    g_strlcpy((char *)tags + PICTURE + FOOTER, "TAG", ID3V1);
    write_source(PLAIN);
    const char *path = encode("a.mp3", "-i source.wav");
    bytes_append_to(path, tags, sizeof tags);
    check_file(path, PLAIN, &(Encoding){"APE tag", "", true});
}

static void a_picture_beside_the_sound_is_ignored(void **state)
{
    (void)state;
    static const Encoding encodings[] = {
        {"a.ogg", "-c:v libtheora -c:a libvorbis", true},
        {"opus.ogg", "-c:v libtheora -c:a libopus", true},
        {"a.m4a", "-c:v png -disposition:v attached_pic -c:a alac"},
        {"a.mp3", "-c:v png", true},
        {"a.webm", "-c:v libvpx -c:a libopus", true},
    };
    write_source(PLAIN);
    encode("cover.png", "-f lavfi -i color=s=32x32 -frames 1");
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++)
        check_file(encode(encodings[i].name, "-i cover.png -i source.wav -map 0 -map 1 %s",
                          encodings[i].arguments),
                   PLAIN, &encodings[i]);
}

static void the_links_of_a_chained_ogg_play_in_turn(void **state)
{
    (void)state;
    static const char *const codecs[] = {"libvorbis", "libopus"};
    write_source(PLAIN);
    for (size_t i = 0; i < G_N_ELEMENTS(codecs); i++) {
        const char *path =
            encode("a.ogg", "-i source.wav -af atrim=end_sample=50000 -c:a %s", codecs[i]);
        g_autoptr(GByteArray) second = bytes_read_from(encode(
            "b.ogg", "-i source.wav -af atrim=start_sample=50000,asetpts=N -c:a %s", codecs[i]));
        bytes_append_to(path, second->data, second->len);
        check_file(path, PLAIN, &(Encoding){codecs[i], "", true});
    }
}

// ffmpeg keeps whole packets, so what it decodes is the measure of such a file.
static void a_file_cut_without_encoding_again_plays_as_ffmpeg_plays_it(void **state)
{
    (void)state;
    static const char *const cuts[] = {"-ss 0.7 -i whole.opus", "-i whole.opus -ss 0.7"};
    write_source(PLAIN);
    encode("whole.opus", "-i source.wav");
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++) {
        Loader *loader = soundfile_loader(48000, SIZE_MAX, 0);
        Sample *cut = soundfile_load(loader, encode("cut.opus", "%s -c copy", cuts[i]), STREAM_YES);
        Sample *decoded =
            soundfile_load(loader, encode("cut.wav", "-i cut.opus -c:a pcm_f32le"), STREAM_NO);
        assert_int_equal(cut->frames, decoded->frames);
        Span late = {cut->frames - 4 * SEEK_FRAMES, cut->frames};
        g_autofree float *audio = sample_play(loader, cut, 0, false, late);
        for (Frame n = late.start; n < late.end; n++)
            assert_below(fabsf(audio[n - late.start] - decoded->held[n]), 1e-4);
        assert_null(logged_take());
        loader_free(loader);
    }
}

int main(void)
{
    const struct CMUnitTest oddities[] = {
        soundfile_test(flac_of_any_depth_matches_its_source),
        soundfile_test(bw64_matches_its_source),
        soundfile_test(rf64_and_w64_may_have_a_loop),
        soundfile_test(a_wav_whose_sizes_were_never_written_is_whole),
        soundfile_test(a_wav_may_have_its_data_before_its_format),
        soundfile_test(a_wav_may_hold_24_bits_at_either_end_of_32),
        soundfile_test(any_format_may_follow_an_id3_tag),
        soundfile_test(an_mp3_may_end_in_tags_with_a_picture),
        soundfile_test(a_picture_beside_the_sound_is_ignored),
        soundfile_test(the_links_of_a_chained_ogg_play_in_turn),
        soundfile_test(a_file_cut_without_encoding_again_plays_as_ffmpeg_plays_it),
    };
    return test_each_encoding(a_format_matches_its_source) +
           cmocka_run_group_tests(oddities, NULL, NULL);
}
