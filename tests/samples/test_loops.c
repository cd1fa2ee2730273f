// Loops: their seams, their pitch, and their indices after a long time.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "tests/support/encoding.h"

#include <cmocka.h>

enum { RATE = 48000, FILTER_EDGE = 1000 };

static const Frame DAYS_400 = (Frame)400 * 86400 * RATE;

// Each has a whole number of cycles in its loop, so that looped it is one endless sine.
static const struct {
    int rate, frames;
    Span loop;
    int cycles;
} LOOPS[] = {
    {48000, 9001, {0, 9001}, 19},
    {48000, 9000, {1234, 5001}, 8},
    {48000, 50, {0, 50}, 1},
    {48000, 900, {400, 407}, 1},
    {44100, 44100, {0, 44100}, 100},
    {44100, 30011, {0, 30011}, 700},
    {44100, 50000, {20001, 40075}, 999},
    {44100, 9000, {0, 9000}, 20},
    {44100, 1000, {0, 1000}, 3},
    {44100, 9000, {5000, 5101}, 1},
    {44100, 13, {0, 13}, 1},
    {96000, 40001, {0, 40001}, 50},
    {96000, 51, {0, 51}, 1},
    {8000, 3001, {100, 3001}, 300},
    {22254, 30000, {0, 30000}, 135},
    {192000, 70003, {9, 70003}, 400},
};

static Frame loop_length(size_t i)
{
    return LOOPS[i].loop.end - LOOPS[i].loop.start;
}

static double loop_hertz(size_t i)
{
    return (double)LOOPS[i].cycles * LOOPS[i].rate / loop_length(i);
}

static void for_each_loop(void (*check)(const Sample *sample, size_t i))
{
    for (size_t i = 0; i < G_N_ELEMENTS(LOOPS); i++) {
        ToneFile tone = {0, LOOPS[i].rate, 2, LOOPS[i].frames, loop_hertz(i), LOOPS[i].loop};
        if (loop_length(i) == tone.frames)
            tone.loop = (Span){0};
        Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
        check(soundfile_load(loader, soundfile_write("loop", tone), STREAM_NO), i);
        loader_free(loader);
    }
}

static float value_at(const Sample *sample, bool looping, Frame index)
{
    float scratch;
    return *sample_window(sample, sample->channels - 1, looping, index, 1, &scratch);
}

// Every pure sine obeys x[n - 1] + x[n + 1] = 2 cos(w) x[n], whatever its phase. A step of any
// size at the seam leaves a residue of that size.
static void check_smoothness(const Sample *sample, size_t i)
{
    double step = 2 * M_PI * 2 * loop_hertz(i) / RATE;
    double worst = 0;
    for (Frame n = FILTER_EDGE; n < sample->seam.end + 2 * sample->seam.period; n++) {
        double neighbours = value_at(sample, true, n - 1) + value_at(sample, true, n + 1);
        worst = fmax(worst, fabs(neighbours - 2 * cos(step) * value_at(sample, true, n)));
    }
    // At high frequencies a tenth of a cent alone leaves this much.
    double from_nudge = TONE_AMPLITUDE * 2 * sin(step) * step * 5.8e-5;
    assert_below(worst, pow(10, -110.0 / 20) + from_nudge);
}

static void seams_are_smooth(void **state)
{
    (void)state;
    for_each_loop(check_smoothness);
}

static void check_pitch(const Sample *sample, size_t i)
{
    double exact = (double)loop_length(i) * RATE / LOOPS[i].rate;
    double lap = (double)sample->seam.period / sample->seam.laps;
    assert_below(fabs(1200 * log2(lap / exact)), 0.1);
    assert_int_equal(sample->loop_start,
                     llround((double)LOOPS[i].loop.start * RATE / LOOPS[i].rate));
    assert_below(fabs(sample->loop_end - sample->loop_start - exact), 1.5);

    // Many laps on, it is still within a frame of the sine that fits its period.
    if (LOOPS[i].loop.start == 0) {
        double cycles_per_frame = LOOPS[i].cycles / lap;
        Span later = {1000 * sample->seam.period, 1001 * sample->seam.period};
        assert_below(soundfile_error_db(sample, 0, true, later, cycles_per_frame),
                     20 * log10(TONE_AMPLITUDE * 2 * M_PI * cycles_per_frame));
    }
}

static void loops_keep_their_pitch(void **state)
{
    (void)state;
    for_each_loop(check_pitch);
}

static void check_first_lap(const Sample *sample, size_t i)
{
    // At an odd rate the two readings can part only on a whole second.
    Frame shared = sample->loop_end - (LOOPS[i].rate == 22254 ? RATE : FILTER_EDGE);
    for (Frame n = -3; n < shared; n++)
        assert_true(value_at(sample, true, n) == value_at(sample, false, n));
    assert_true(value_at(sample, false, sample->frames) == 0);
}

static void the_first_lap_reads_as_a_one_shot(void **state)
{
    (void)state;
    for_each_loop(check_first_lap);
}

static void check_folding(const Sample *sample, size_t i)
{
    enum { COUNT = 2600 };
    g_autoptr(GRand) random = g_rand_new_with_seed(i);
    for (int trial = 0; trial < 60; trial++) {
        Frame index = g_rand_int_range(random, 0, 100000) + (trial % 2 ? DAYS_400 : 0);
        Frame folded = sample_fold(sample, index);
        assert_in_range(folded, 0, sample->frames + 2 * RATE);
        float scratch[2][COUNT];
        assert_memory_equal(
            sample_window(sample, 1, true, index - SAMPLE_HISTORY, COUNT, scratch[0]),
            sample_window(sample, 1, true, folded - SAMPLE_HISTORY, COUNT, scratch[1]),
            sizeof scratch[0]);

        Frame place = sample_place(sample, index);
        assert_int_equal(sample_place(sample, folded), place);
        assert_in_range(place, MIN(index, sample->loop_start), sample->loop_end - 1);
        if (place > FILTER_EDGE && place < sample->frames - FILTER_EDGE) {
            double one_frame = TONE_AMPLITUDE * 2 * M_PI * 2 * loop_hertz(i) / RATE;
            assert_below(fabsf(value_at(sample, true, index) - value_at(sample, false, place)),
                         2 * one_frame);
        }
    }
}

static void folded_indices_read_the_same(void **state)
{
    (void)state;
    for_each_loop(check_folding);
}

static void loops_of_a_few_frames_repeat_exactly(void **state)
{
    (void)state;
    float ramp[50];
    for (int i = 0; i < 50; i++)
        ramp[i] = (i + 1) / 64.0f;
    for (int frames = 1; frames <= 50; frames++) {
        Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
        const char *path = soundfile_write_samples("ramp", (ToneFile){.frames = frames}, ramp);
        Sample *sample = soundfile_load(loader, path, STREAM_YES);
        for (Frame n = 0; n < 2000; n++) {
            assert_true(value_at(sample, true, n) == ramp[n % frames]);
            assert_int_equal(sample_place(sample, DAYS_400 + n), (DAYS_400 + n) % frames);
        }
        loader_free(loader);
    }
}

static void one_converted_frame_loops_as_a_constant(void **state)
{
    (void)state;
    static const int rates[] = {1000, 44100, 768000};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
        ToneFile tone = {.rate = rates[i], .frames = 1};
        const char *path = soundfile_write_samples("one", tone, (float[]){0.25f});
        Sample *sample = soundfile_load(loader, path, STREAM_AUTO);
        for (Frame n = DAYS_400; n < DAYS_400 + 2000; n++)
            assert_below(fabsf(value_at(sample, true, n) - 0.25f), 1e-5);
        loader_free(loader);
    }
}

static void stems_of_equal_length_stay_locked(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    ToneFile drums = {0, 44100, 1, 100003, .hertz = 100};
    ToneFile bass = {SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 44100, 2, 100003, .hertz = 55};
    Sample *whole = soundfile_load(loader, soundfile_write("drums", drums), STREAM_NO);
    Sample *streamed = soundfile_load(loader, soundfile_write("bass", bass), STREAM_YES);
    Frame expected = DAYS_400 % llround(100003.0 * RATE / 44100);
    assert_int_equal(sample_place(whole, DAYS_400), expected);
    assert_int_equal(sample_place(streamed, DAYS_400), expected);
    loader_free(loader);
}

// The frame of the file that is heard at `index`, found by walking the loop.
static void walk_loop(Span loop, int mode, Frame count, Frame *places)
{
    Frame place = 0, direction = 1;
    for (Frame i = 0; i < count; i++) {
        places[i] = place;
        if (place == loop.end - 1)
            direction = -1;
        else if (place == loop.start && mode == SF_LOOP_ALTERNATING)
            direction = 1;
        place = direction < 0 && place == loop.start ? loop.end - 1 : place + direction;
    }
}

static void loops_that_turn_back_are_exact(void **state)
{
    (void)state;
    enum { FRAMES = 100000, COUNT = 4 * FRAMES };
    static const Span loops[] = {{0, FRAMES}, {50001, 90000}, {700, 703}, {0, 2}};
    static float ramp[FRAMES];
    static Frame places[COUNT];
    for (int i = 0; i < FRAMES; i++)
        ramp[i] = (float)i / FRAMES;
    for (size_t i = 0; i < 4 * G_N_ELEMENTS(loops); i++) {
        ToneFile tone = {.frames = FRAMES, .loop = loops[i / 4]};
        tone.loop_mode = i % 2 ? SF_LOOP_ALTERNATING : SF_LOOP_BACKWARD;
        walk_loop(tone.loop, tone.loop_mode, COUNT, places);
        Loader *loader = loader_new(RATE, SIZE_MAX, 0);
        Sample *sample = soundfile_load(loader, soundfile_write_samples("ramp", tone, ramp),
                                        i & 2 ? STREAM_YES : STREAM_NO);
        g_autofree float *looped = sample_play(loader, sample, 0, true, (Span){0, COUNT});
        for (Frame n = 0; n < COUNT; n++) {
            assert_true(looped[n] == ramp[places[n]]);
            assert_int_equal(sample_place(sample, sample_fold(sample, n)), places[n]);
        }
        g_autofree float *once = sample_play(loader, sample, 0, false, (Span){0, FRAMES});
        assert_memory_equal(once, ramp, sizeof ramp);
        loader_free(loader);
    }
}

// A sine that turns back at two of its peaks goes on as one sine.
static void a_converted_ping_pong_loop_is_smooth(void **state)
{
    (void)state;
    ToneFile tone = {0, 44100, 1, 30000, 441, {1025, 20026}, SF_LOOP_ALTERNATING};
    Loader *loader = loader_new(RATE, SIZE_MAX, 0);
    Sample *sample = soundfile_load(loader, soundfile_write("sine", tone), STREAM_NO);
    double step = 2 * M_PI * tone.hertz / RATE;
    for (Frame n = FILTER_EDGE; n < 4 * RATE; n++)
        assert_below(fabs(value_at(sample, true, n - 1) + value_at(sample, true, n + 1) -
                          2 * cos(step) * value_at(sample, true, n)),
                     1e-5);
    loader_free(loader);
}

static void a_lossy_loop_keeps_the_note_that_begins_it(void **state)
{
    (void)state;
    enum { NOTE_FRAMES = 480 };
    static const char *const notes[] = {"0.2*sin(2*PI*3000*t)*exp(-1000*t)",
                                        "0.4*(random(0)-0.5)*exp(-80*t)"};
    static const char *const names[] = {"a.ogg", "a.mp3", "a.opus", "a.m4a"};
    for (size_t i = 0; i < 4 * G_N_ELEMENTS(notes); i++) {
        Loader *loader = loader_new(RATE, SIZE_MAX, 0);
        const char *path = encode(
            names[i % 4], "-f lavfi -i aevalsrc=0.4*sin(2*PI*55*t+1)+%s:s=48000:d=1", notes[i / 4]);
        Sample *sample = soundfile_load(loader, path, STREAM_NO);
        double powers[2] = {0}; // of the slope, which leaves out the bass
        for (int lap = 0; lap < 2; lap++)
            for (Frame n = lap * RATE + 8; n < lap * RATE + NOTE_FRAMES; n++)
                powers[lap] += pow(value_at(sample, true, n) - value_at(sample, true, n - 1), 2);
        assert_below(fabs(10 * log10(powers[1] / powers[0])), 1);
        loader_free(loader);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        soundfile_test(seams_are_smooth),
        soundfile_test(loops_keep_their_pitch),
        soundfile_test(the_first_lap_reads_as_a_one_shot),
        soundfile_test(folded_indices_read_the_same),
        soundfile_test(loops_of_a_few_frames_repeat_exactly),
        soundfile_test(one_converted_frame_loops_as_a_constant),
        soundfile_test(stems_of_equal_length_stay_locked),
        soundfile_test(loops_that_turn_back_are_exact),
        soundfile_test(a_converted_ping_pong_loop_is_smooth),
        soundfile_test(a_lossy_loop_keeps_the_note_that_begins_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
