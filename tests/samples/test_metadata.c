// What files say of themselves: loops, speakers, B-format and cue points.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "tests/support/encoding.h"
#include "tests/support/signal.h"

#include <cmocka.h>

enum { RATE = 48000 };

static Loader *loader;

static int setup(void **state)
{
    loader = soundfile_loader(RATE, SIZE_MAX, 0);
    return soundfile_setup(state);
}

static int teardown(void **state)
{
    loader_free(loader);
    return soundfile_teardown(state);
}

static Sample *load(const char *path)
{
    return soundfile_load(loader, path, STREAM_NO);
}

static void loop_tags_are_read_in_every_spelling(void **state)
{
    (void)state;
    static const struct {
        const char *name, *first, *second;
        Span loop;
    } cases[] = {
        {"a.ogg", "LOOPSTART=1000", "LOOPLENGTH=2000", {1000, 3000}},
        {"b.ogg", "loop_start=1000", "Loop_End=4000", {1000, 4000}},
        {"c.ogg", "LOOP-LENGTH=2000", "LOOP-START=500", {500, 2500}},
        {"d.ogg", "LOOP_START=0.25", "LOOP_END=0:00:01.5", {RATE / 4, RATE * 3 / 2}},
        {"e.ogg", "LOOPSTART=0:01", "title=x", {RATE, 2 * RATE}},
        {"f.ogg", "LOOPEND=7000", "title=x", {0, 7000}},
        {"g.ogg", "LOOPSTART=1000", "LOOPLENGTH=999999", {1000, 2 * RATE}},
        {"h.ogg", "LOOPSTART=5000", "LOOPEND=4000", {0, 2 * RATE}},
        {"i.ogg", "LOOPSTART=soon", "LOOPLENGTH=-5", {0, 2 * RATE}},
        {"j.ogg", "LOOPSTART=1e300", "LOOPLENGTH=nan", {0, 2 * RATE}},
        {"a.flac", "LOOPSTART=1000", "LOOPLENGTH=2000", {1000, 3000}},
        {"a.opus", "LOOPSTART=1000", "LOOPLENGTH=2000", {1000, 3000}},
        {"a.mp3", "LOOPSTART=1000", "LOOPEND=3000", {1000, 3000}},
        {"a.wv", "LOOPSTART=1000", "LOOPEND=3000", {1000, 3000}},
        {"a.webm", "LOOPSTART=1000", "LOOPEND=3000", {1000, 3000}},
        {"a.m4a", "LOOPSTART=1000", "LOOPEND=3000 -movflags use_metadata_tags", {1000, 3000}},
    };
    soundfile_write("source.wav", (ToneFile){.frames = 2 * RATE, .hertz = 440});
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Sample *sample = load(encode(cases[i].name, "-i source.wav -metadata %s -metadata %s",
                                     cases[i].first, cases[i].second));
        assert_int_equal(sample->loop_start, cases[i].loop.start);
        assert_int_equal(sample->loop_end, cases[i].loop.end);
    }
}

static void tags_loop_the_middle_of_a_lossy_file_at_another_rate(void **state)
{
    (void)state;
    const char *path = encode("intro.ogg", "-f lavfi -i \"aevalsrc='0.5*sin(2*PI*t*if(lt(t,1),300,"
                                           "if(lt(t,3),1000,2000)))':s=44100:d=4\" -metadata "
                                           "LOOPSTART=66150 -metadata LOOPLENGTH=44100");
    Span laps = {2 * RATE, 6 * RATE};
    g_autofree float *audio =
        sample_play(loader, soundfile_load(loader, path, STREAM_YES), 0, true, laps);
    for (Frame n = laps.start; n < laps.end; n++)
        assert_below(fabs(audio[n - laps.start] - tone_at(1000, 0, (double)n / RATE)), 0.03);
    assert_below(signal_click_db(audio, (int)(laps.end - laps.start), RATE), -60);
}

// Each channel holds a level that is its number in the file, from 1, in hundredths.
static const char *write_levels(const char *name, int format, int channels, int command, int *value)
{
    enum { FRAMES = 10 };
    float frame[SAMPLE_CHANNELS_MAX];
    for (int channel = 0; channel < channels; channel++)
        frame[channel] = (float)(channel + 1) / 100;
    const char *path = soundfile_path(name);
    SNDFILE *file =
        sf_open(path, SFM_WRITE, &(SF_INFO){0, RATE, channels, format | SF_FORMAT_FLOAT});
    if (command == SFC_SET_CHANNEL_MAP_INFO)
        assert_true(sf_command(file, command, value, channels * (int)sizeof *value));
    else
        sf_command(file, command, NULL, *value);
    for (int i = 0; i < FRAMES; i++)
        sf_writef_float(file, frame, 1);
    sf_close(file);
    return path;
}

static void channel_tags_give_a_mask_and_wav_order(void **state)
{
    (void)state;
    // Core Audio's MPEG 5.1 C.
    int film[] = {SF_CHANNEL_MAP_LEFT,      SF_CHANNEL_MAP_CENTER,     SF_CHANNEL_MAP_RIGHT,
                  SF_CHANNEL_MAP_REAR_LEFT, SF_CHANNEL_MAP_REAR_RIGHT, SF_CHANNEL_MAP_LFE};
    static const int sources[] = {1, 3, 2, 6, 4, 5};
    const Sample *samples[] = {
        load(write_levels("a.caf", SF_FORMAT_CAF, 6, SFC_SET_CHANNEL_MAP_INFO, film)),
        load(write_levels("a.aiff", SF_FORMAT_AIFF, 6, SFC_SET_CHANNEL_MAP_INFO, film))};
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        assert_int_equal(samples[i]->channel_mask, 0x3F);
        for (int channel = 0; channel < 6; channel++)
            assert_int_equal(lroundf(100 * *sample_hint(samples[i], channel, false, 0)),
                             sources[channel]);
    }
}

static void a_mask_is_kept_and_none_is_made_up(void **state)
{
    (void)state;
    static const struct {
        const char *name, *layout;
        uint32_t mask;
    } cases[] = {
        {"quad.wav", "quad", 0x33}, {"6.1.wav", "6.1", 0x70F}, {"4.0.flac", "4.0", 0x107},
        {"quad.wv", "quad", 0x33},  {"5.1.m4a", "5.1", 0x3F},  {"5.1.opus", "5.1", 0x3F},
        {"6.1.ogg", "6.1", 0x70F},  {"quad.au", "quad", 0},    {"quad.flac", "quad", 0},
        {"quad.ogg", "quad", 0},    {"two.mp3", "stereo", 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Sample *sample = load(encode(
            cases[i].name, "-f lavfi -i anullsrc=%s:r=48000 -t 0.1 -strict -2", cases[i].layout));
        assert_int_equal(sample->channel_mask, cases[i].mask);
        assert_int_equal(sample->b_format, B_FORMAT_NONE);
    }
    assert_int_equal(load(soundfile_write("plain", (ToneFile){0, RATE, 4, 9}))->channel_mask, 0);
}

static void b_format_is_marked(void **state)
{
    (void)state;
    const char *path = write_levels("a.amb", SF_FORMAT_WAVEX, 4, SFC_WAVEX_SET_AMBISONIC,
                                    &(int){SF_AMBISONIC_B_FORMAT});
    assert_int_equal(load(path)->b_format, B_FORMAT_FUMA);
    assert_int_equal(load(path)->channel_mask, 0);

    soundfile_write("source.wav", (ToneFile){0, RATE, 4, RATE / 10, 200});
    path = encode("a.opus", "-i source.wav -mapping_family 2");
    assert_int_equal(load(path)->b_format, B_FORMAT_AMBIX);
    assert_int_equal(load(path)->channel_mask, 0);
}

static void expect_markers(const Sample *sample, const char *first, const char *second)
{
    assert_int_equal(sample->marker_count, 2);
    assert_int_equal(sample->markers[0].frame, RATE / 4);
    assert_string_equal(sample->markers[0].name, first);
    assert_int_equal(sample->markers[1].frame, RATE / 2);
    assert_string_equal(sample->markers[1].name, second);
}

static void the_cue_points_of_a_wav_become_markers(void **state)
{
    (void)state;
    // Three points: out of order, one with a label, and one past the end.
    static const guint32 points[] = {76, 3, 7, [7] = 22050, 8, [13] = 11025, 9, [19] = 99999};
    static const char labels[] = "LIST\24\0\0\0adtllabl\10\0\0\0\7\0\0\0hit";
    const char *path = soundfile_write("a.wav", (ToneFile){.rate = 44100, .frames = 44100});
    g_autoptr(GByteArray) bytes = bytes_read_from(path);
    g_byte_array_append(bytes, (const guint8 *)"cue ", 4);
    g_byte_array_append(bytes, (const guint8 *)points, sizeof points);
    g_byte_array_append(bytes, (const guint8 *)labels, sizeof labels);
    memcpy(bytes->data + 4, &(guint32){bytes->len - 8}, 4);
    bytes_write_to(path, bytes);
    expect_markers(load(path), "2", "hit");
}

static void chapters_become_markers(void **state)
{
    (void)state;
    const char *chapters = ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/4\nSTART=1\nEND=2\ntitle=verse\n"
                           "[CHAPTER]\nTIMEBASE=1/4\nSTART=2\nEND=4\ntitle=chorus\n";
    assert_true(g_file_set_contents(soundfile_path("chapters"), chapters, -1, NULL));
    soundfile_write("source.wav", (ToneFile){.rate = 44100, .frames = 44100});
    static const char *const names[] = {"a.mp3", "a.webm"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        expect_markers(load(encode(names[i], "-i source.wav -i chapters")), "verse", "chorus");
    expect_markers(
        load(encode("a.flac", "-i source.wav -metadata CHAPTER001=00:00:00.250 -metadata "
                              "CHAPTER001NAME=verse -metadata CHAPTER002=00:00:00.500")),
        "verse", "2");
}

static void stated_padding_is_left_out(void **state)
{
    (void)state;
    enum { FRAMES = 30001 };
    soundfile_write("source.wav", (ToneFile){.frames = FRAMES, .hertz = 440});
    const char *path = encode("adpcm.wav", "-i source.wav -c:a adpcm_ms");
    g_autoptr(GByteArray) bytes = bytes_read_from(path);
    memcpy(bytes_find(bytes, "fact") + 8, &(guint32){FRAMES}, 4);
    bytes_write_to(path, bytes);
    assert_int_equal(load(path)->frames, FRAMES);

    // As iTunes does it: a tag, and no edit list.
    const Sample *sample = load(encode(
        "itunes.m4a",
        "-i source.wav -b:a 128k -aac_pns 0 -use_editlist 0 -movflags use_metadata_tags -metadata "
        "'iTunSMPB= 00000000 00000400 000002CF %016X 00000000'",
        FRAMES));
    assert_int_equal(sample->frames, FRAMES);
    // One frame of delay would measure -31 dB.
    assert_below(soundfile_error_db(sample, 0, false, (Span){5000, 25000}, 440.0 / RATE), -32);
}

#define metadata_test(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        metadata_test(loop_tags_are_read_in_every_spelling),
        metadata_test(tags_loop_the_middle_of_a_lossy_file_at_another_rate),
        metadata_test(channel_tags_give_a_mask_and_wav_order),
        metadata_test(a_mask_is_kept_and_none_is_made_up),
        metadata_test(b_format_is_marked),
        metadata_test(the_cue_points_of_a_wav_become_markers),
        metadata_test(chapters_become_markers),
        metadata_test(stated_padding_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
