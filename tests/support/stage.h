// An offline server for one test: give it a scene, send it messages in order of time, and measure
// what it plays. Times are seconds. A refusal that the test does not expect fails it.
//
// Its folder has these sounds, at 48 kHz and half of full scale unless the name says otherwise:
//
//   flat            a second of the constant 0.5, so that the output shows the gain itself
//   hum, tone       a second of 100 Hz, and of 1 kHz
//   hum44           the same 100 Hz at 44.1 kHz
//   ramp            four seconds that rise from 0 to 0.5, so that the output shows the place
//   noise1, noise2  two seconds each of unrelated noise
//   pair            a second of stereo: 1 kHz on the left and 2 kHz on the right
//   blip            0.1 s of the constant 0.5
//
// It also has wall.obj, a large triangle across the way at z = -1.
#pragma once

#include <math.h>

#include "daemon/host/offline/offline.h"
#include "tests/support/signal.h"
#include "tests/support/soundfile.h"

#define MONO "[output]\nlayout = mono\n"
#define assert_db_near(gain, expected, db) assert_near(decibels(gain), decibels(expected), db)
#define assert_contains(text, words) check_contains(text, words, __FILE__, __LINE__)
void check_contains(const char *text, const char *words, const char *file, int line);

enum { STAGE_RATE = 48000 };

// The rule for any change to `hum`: what lies above 2 kHz peaks below this, in dBFS.
#define NO_CLICK (-75)

typedef struct {
    int rate, period;
    uint32_t seed;
    Frame origin;
} StageOptions;

int stage_setup(void **state);
int stage_teardown(void **state);
#define stage_run_tests(tests) cmocka_run_group_tests(tests, stage_setup, stage_teardown)

// Each closes the stage that was open.
void stage_open(const char *scene);
void stage_open_with(const char *text, StageOptions options);

// The sections that choose one of all the layouts and ways of panning. For g_free().
enum { STAGE_RIGS = 12 };
char *stage_rig(int index);
int stage_channels(void);

// For what a live host does, and a render never would.
Control *stage_control(void);

// Rewrites the scene file, for a reload.
void stage_write_scene(const char *scene);
// What reading it would report, a line each.
const char *stage_faults(const char *text);

// One message as a score would give it, or a bundle of them with " | " between.
void stage_send(double seconds, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Returns the refusal's text, and fails if there is none.
const char *stage_refuse(double seconds, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Returns any refusals since the last message.
const char *stage_try(double seconds, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The dump's lines, without the replies round them.
GStrv stage_dump(double seconds);
// Opens the scene afresh, and applies those.
void stage_restore(const char *scene, GStrv dump);

// A query's arguments as text, or its first as a number.
const char *stage_ask_text(double seconds, const char *address);
double stage_ask(double seconds, const char *address);

// All replies and events since the last call, as score lines.
const char *stage_replies(void);
const char *stage_log(void);

// Each renders as far as it needs. Pointers last until more is rendered.
const float *stage_audio(int channel, double from, double until);
double stage_sample(int channel, double seconds);
double stage_rms(int channel, double from, double until);
double stage_peak(int channel, double from, double until);
double stage_amplitude(int channel, double hertz, double from, double until);
double stage_click_db(int channel, double from, double until);
// Of a sine, from its zero crossings.
double stage_hertz(int channel, double from, double until);
// For g_free().
float *stage_copy(int channel, double from, double until);
// The largest difference from such a copy, in dBFS.
double stage_difference_db(const float *copy, int channel, double from, double until);

// The gain of `flat` or `blip` on a mono layout.
static inline double stage_gain(double seconds)
{
    return 2 * stage_sample(0, seconds);
}

// The length that a render without --seconds would have.
double stage_run_out(void);
