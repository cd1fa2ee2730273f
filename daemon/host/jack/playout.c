#include "daemon/host/jack/playout.h"

#include <string.h>

enum { WITH_CONTROL, ON_OFFER, WITH_AUDIO };

static const double FADE_IN_SECONDS = 0.02, FADE_PATIENCE_SECONDS = 0.5;

// JACK's estimate of its own timing wavers. Following it only past this keeps timetags that are a
// second apart a second of frames apart.
static const double CLOCK_SLACK = 0.002, CLOCK_JUMP = 0.05;

// Time past this is given up, as after a suspend or with a scene too heavy to keep up with.
static const double CATCH_UP_SECONDS = 5;
enum { IDLE_FRAMES = 64, IDLE_MICROSECONDS = 5000 };

static void set_epoch(Playout *playout, int64_t time)
{
    double seconds = (double)engine_clock(playout->engine) / playout->format.rate;
    playout->epoch = time - llround(seconds * G_USEC_PER_SEC);
}

static bool pass(Playout *playout, int from, int to)
{
    return atomic_compare_exchange_strong(&playout->holder, &from, to);
}

static void apply_fade(Playout *playout, float *const *outputs, int frames)
{
    float fade = playout->fade, step = playout->fade_step;
    if (fade == 1 && step >= 0)
        return;
    for (int i = 0; i < frames; i++) {
        fade = CLAMP(fade + step, 0, 1);
        float gain = fade * fade * (3 - 2 * fade);
        for (int channel = 0; channel < playout->format.outputs; channel++)
            outputs[channel][i] *= gain;
    }
    playout->fade = fade;
}

void playout_render(Playout *playout, Format format, const float *const *inputs,
                    float *const *outputs, int frames, int64_t time) REALTIME
{
    bool is_held = pass(playout, ON_OFFER, WITH_AUDIO);
    const Format *own = &playout->format;
    if (is_held && own->rate == format.rate && own->inputs == format.inputs &&
        own->outputs == format.outputs) {
        if (time)
            set_epoch(playout, time);
        if (playout->tape)
            tape_capture(playout->tape, playout->tape_origin + engine_clock(playout->engine),
                         inputs, frames);
        engine_render(playout->engine, inputs, outputs, frames);
        apply_fade(playout, outputs, frames);
        tap_capture(&playout->tap, outputs, frames);
    } else {
        for (int channel = 0; channel < format.outputs; channel++)
            memset(outputs[channel], 0, frames * sizeof(float));
    }
    if (is_held)
        playout->holder = ON_OFFER;
}

// Counts the time since the last call, unless that was of another clock or `starts_anew`.
static void count_load(Playout *playout, clockid_t clock, bool starts_anew)
{
    Frame frame = engine_clock(playout->engine);
    struct timespec time;
    if (clock_gettime(clock, &time))
        return;
    double spent = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    if (!starts_anew && clock == playout->counted.clock)
        governor_count(&playout->governor, spent - playout->counted.spent,
                       (double)(frame - playout->counted.frame) / playout->format.rate,
                       engine_voice_counts(playout->engine).mixed);
    playout->counted = (typeof(playout->counted)){clock, spent, frame};
    engine_limit_voices(playout->engine, (int)playout->governor.limit);
}

// Just after a period, the time spent and the frames played are of the same periods.
void playout_watch_load(Playout *playout, clockid_t clock)
{
    if (engine_clock(playout->engine) != playout->counted.frame)
        count_load(playout, clock, false);
}

bool playout_is_lent(const Playout *playout)
{
    return playout->holder != WITH_CONTROL;
}

void playout_lend(Playout *playout)
{
    playout->fade_step = (float)(1 / (FADE_IN_SECONDS * playout->format.rate));
    playout->holder = ON_OFFER;
}

void playout_take_back(Playout *playout)
{
    while (playout_is_lent(playout) && !pass(playout, ON_OFFER, WITH_CONTROL))
        g_usleep(100);
    playout->fade = 0;
}

bool playout_fade_out(Playout *playout, double seconds)
{
    int64_t now = g_get_monotonic_time();
    if (playout->fade_step >= 0) {
        playout->fade_deadline = now + llround((seconds + FADE_PATIENCE_SECONDS) * 1e6);
        playout->fade_step = (float)(-1 / (seconds * playout->format.rate));
    }
    if (playout->fade == 0 || now > playout->fade_deadline)
        playout_take_back(playout);
    return !playout_is_lent(playout);
}

void playout_load(Playout *playout, Engine *engine, Format format, bool is_from_the_top)
{
    // A sound that starts at its beginning is not faded in.
    playout->fade = is_from_the_top ? 1 : 0;
    if (!playout->engine)
        governor_init(&playout->governor);
    tap_clear(&playout->tap);
    playout->engine = engine;
    playout->format = format;
    set_epoch(playout, g_get_monotonic_time());
    playout->steady_epoch = playout->epoch;
    count_load(playout, CLOCK_THREAD_CPUTIME_ID, true);
}

static double seconds_behind(const Playout *playout, int64_t now)
{
    return (double)(now - playout->epoch) / G_USEC_PER_SEC -
           (double)engine_clock(playout->engine) / playout->format.rate;
}

void playout_keep_time(Playout *playout)
{
    alignas(CACHE_LINE) float unheard[CHANNELS_MAX][IDLE_FRAMES];
    float *outputs[CHANNELS_MAX];
    for (int channel = 0; channel < playout->format.outputs; channel++)
        outputs[channel] = unheard[channel];
    int64_t now = g_get_monotonic_time();
    if (fabs(seconds_behind(playout, now)) > CATCH_UP_SECONDS)
        set_epoch(playout, now);
    if (seconds_behind(playout, now) <= 0)
        return;
    count_load(playout, CLOCK_THREAD_CPUTIME_ID, true);
    while (seconds_behind(playout, now) > 0 && g_get_monotonic_time() < now + IDLE_MICROSECONDS) {
        engine_render(playout->engine, NULL, outputs, IDLE_FRAMES);
        tap_capture(&playout->tap, outputs, IDLE_FRAMES);
        playout->fade = 0;
    }
    count_load(playout, CLOCK_THREAD_CPUTIME_ID, false);
}

double playout_frame_now(Playout *playout)
{
    int64_t now = g_get_monotonic_time(), error = playout->epoch - playout->steady_epoch;
    int64_t slew = (now - playout->steadied_at) / 1000;
    if (ABS(error) > CLOCK_JUMP * 1e6)
        playout->steady_epoch += error;
    else if (ABS(error) > CLOCK_SLACK * 1e6)
        playout->steady_epoch += CLAMP(error, -slew, slew);
    playout->steadied_at = now;
    return (double)(now - playout->steady_epoch) / 1e6 * playout->format.rate;
}
