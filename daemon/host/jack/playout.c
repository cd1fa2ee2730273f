#include "daemon/host/jack/playout.h"

#include <string.h>

enum { WITH_CONTROL, ON_OFFER, WITH_AUDIO };

static const double FADE_IN_SECONDS = 0.02, FADE_PATIENCE_SECONDS = 0.5;

// JACK's estimate of its own timing wavers. Following it only past this keeps timetags that are a
// second apart a second of frames apart.
static const double CLOCK_SLACK = 0.002, CLOCK_JUMP = 0.05;

// Time past this is given up, as after a suspend or with a scene too heavy to keep up with.
static const double CATCH_UP_SECONDS = 5;
enum { IDLE_MICROSECONDS = 5000 };

// A new engine catches up as fast as leaves the load of both engines under the most.
static const double CATCH_UP_SPEED_MIN = 1.125, CATCH_UP_SPEED_MAX = 2, RELAY_LOAD_MAX = 0.9;

static void set_epoch(Playout *playout, int64_t time)
{
    double seconds = (double)engine_clock(playout->heard.engine) / playout->heard.format.rate;
    playout->epoch = time - llround(seconds * G_USEC_PER_SEC);
}

static bool pass(Playout *playout, int from, int to)
{
    return atomic_compare_exchange_strong(&playout->holder, &from, to);
}

static const Buffers *buffers_for(const Deck *deck, const Buffers *sets, int count)
{
    for (int i = 0; i < count; i++)
        if (format_equal(sets[i].format, deck->format))
            return &sets[i];
    return NULL;
}

static void silence(const Buffers *sets, int count, int frames)
{
    for (int i = 0; i < count; i++)
        for (int channel = 0; channel < sets[i].format.outputs; channel++)
            memset(sets[i].outputs[channel], 0, frames * sizeof(float));
}

// `old` holds the period that the old engine has just rendered. `new` may be NULL.
static void relay(Playout *playout, const Buffers *old, const Buffers *new, int frames, Fade fade)
{
    const Deck *deck = &playout->deck;
    Frame goal = engine_played(playout->heard.engine);
    if (!new || engine_played(deck->engine) + frames != goal) {
        deck_run_unheard(deck, goal, (int)ceil(playout->catch_up_speed * frames), &playout->spare);
        // It has not had those frames of the inputs.
        if (deck->format.inputs)
            playout->crossfade.warm_up_began = goal;
        return;
    }
    Fade in = crossfade_next(&playout->crossfade, playout->relay == RELAY_HAS_PORTS);
    fade_apply(fade_opposite(in), old->outputs, old->format.outputs, frames);
    deck_add(deck, new, frames, fade, in, &playout->spare);
    crossfade_advance(&playout->crossfade, in, frames);
}

static void end_relay(Playout *playout)
{
    if (playout->relay)
        crossfade_end(&playout->crossfade);
    playout->heard = playout->deck;
    playout->relay = RELAY_NONE;
}

static void play(Playout *playout, const Buffers *buffers, const Buffers *sets, int count,
                 int frames)
{
    Engine *engine = playout->heard.engine;
    Fade fade = {playout->fade, playout->fade_step};
    bool is_relay = playout->relay;
    const Buffers *latest = is_relay ? buffers_for(&playout->deck, sets, count) : buffers;
    const Buffers *widest =
        latest && latest->format.inputs > buffers->format.inputs ? latest : buffers;
    tape_capture(playout->tape,
                 playout->tape_origin + engine_played(engine) + engine_input_delay(engine, frames),
                 widest->inputs, widest->format.inputs, frames);
    engine_render(engine, buffers->inputs, buffers->outputs, frames);
    fade_apply(fade, buffers->outputs, buffers->format.outputs, frames);
    if (is_relay)
        relay(playout, buffers, latest, frames, fade);
    if (latest)
        tap_capture(&playout->tap, latest->outputs, latest->format.outputs, frames);
    playout->fade = fade_after(fade, frames).place;
    if (is_relay && playout->crossfade.crossed == 1)
        end_relay(playout);
}

void playout_render(Playout *playout, const Buffers *sets, int count, int frames,
                    int64_t time) REALTIME
{
    bool is_held = pass(playout, ON_OFFER, WITH_AUDIO);
    const Buffers *buffers = is_held ? buffers_for(&playout->heard, sets, count) : NULL;
    if (!buffers || count > 1)
        silence(sets, count, frames);
    if (buffers && time)
        set_epoch(playout, time);
    if (buffers)
        play(playout, buffers, sets, count, frames);
    if (is_held)
        playout->holder = ON_OFFER;
}

// Counts the time since the last call, unless that was of another clock or `starts_anew`.
static void count_load(Playout *playout, clockid_t clock, bool starts_anew)
{
    Frame frame = engine_clock(playout->deck.engine);
    struct timespec time;
    if (clock_gettime(clock, &time))
        return;
    double spent = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    if (!starts_anew && clock == playout->counted.clock)
        governor_count(&playout->governor, spent - playout->counted.spent,
                       (double)(frame - playout->counted.frame) / playout->deck.format.rate,
                       engine_voice_counts(playout->deck.engine).mixed);
    playout->counted = (typeof(playout->counted)){clock, spent, frame};
    engine_limit_voices(playout->deck.engine, (int)playout->governor.limit);
}

// Just after a period, the time spent and the frames played are of the same periods. A relay's
// extra work is soon over, so no voice is shed for it.
void playout_watch_load(Playout *playout, clockid_t clock)
{
    if (engine_clock(playout->deck.engine) != playout->counted.frame)
        count_load(playout, clock, playout->relay);
}

bool playout_is_lent(const Playout *playout)
{
    return playout->holder != WITH_CONTROL;
}

void playout_lend(Playout *playout)
{
    playout->fade_step = (float)(1 / (FADE_IN_SECONDS * playout->deck.format.rate));
    playout->holder = ON_OFFER;
}

static double affordable_speed(const Playout *playout)
{
    return RELAY_LOAD_MAX / MAX(playout->governor.load, 0.01) - 1;
}

bool playout_can_relay(const Playout *playout)
{
    return playout_is_lent(playout) && affordable_speed(playout) >= CATCH_UP_SPEED_MIN;
}

void playout_begin_relay(Playout *playout, Deck deck)
{
    if (!format_equal(deck.format, playout->deck.format))
        tap_clear(&playout->tap);
    playout->crossfade = crossfade_new(playout->deck.engine, deck.engine, deck.format.rate);
    playout->deck = deck;
    playout->catch_up_speed =
        CLAMP(affordable_speed(playout), CATCH_UP_SPEED_MIN, CATCH_UP_SPEED_MAX);
    playout->counted.clock = CLOCK_THREAD_CPUTIME_ID; // so that the count starts anew
    playout->relay = RELAY_AWAITS_PORTS;
}

void playout_allow_crossfade(Playout *playout)
{
    atomic_compare_exchange_strong(&playout->relay, &(Relay){RELAY_AWAITS_PORTS}, RELAY_HAS_PORTS);
}

void playout_take_back(Playout *playout)
{
    while (playout_is_lent(playout) && !pass(playout, ON_OFFER, WITH_CONTROL))
        g_usleep(100);
    playout->fade = 0;
    end_relay(playout);
}

bool playout_fade_out(Playout *playout, double seconds)
{
    int64_t now = g_get_monotonic_time();
    if (playout->fade_step >= 0) {
        playout->fade_deadline = now + llround((seconds + FADE_PATIENCE_SECONDS) * 1e6);
        playout->fade_step = (float)(-1 / (seconds * playout->deck.format.rate));
    }
    if (playout->fade == 0 || now > playout->fade_deadline)
        playout_take_back(playout);
    return !playout_is_lent(playout);
}

void playout_load(Playout *playout, Deck deck, bool is_from_the_top)
{
    // A sound that starts at its beginning is not faded in.
    playout->fade = is_from_the_top ? 1 : 0;
    if (!playout->deck.engine)
        governor_init(&playout->governor);
    spare_init(&playout->spare);
    tap_clear(&playout->tap);
    playout->deck = playout->heard = deck;
    set_epoch(playout, g_get_monotonic_time());
    playout->steady_epoch = playout->epoch;
    count_load(playout, CLOCK_THREAD_CPUTIME_ID, true);
}

static double seconds_behind(const Playout *playout, int64_t now)
{
    return (double)(now - playout->epoch) / G_USEC_PER_SEC -
           (double)engine_clock(playout->deck.engine) / playout->deck.format.rate;
}

void playout_keep_time(Playout *playout)
{
    float *const *outputs = playout->spare.channels;
    int64_t now = g_get_monotonic_time();
    if (fabs(seconds_behind(playout, now)) > CATCH_UP_SECONDS)
        set_epoch(playout, now);
    if (seconds_behind(playout, now) <= 0)
        return;
    count_load(playout, CLOCK_THREAD_CPUTIME_ID, true);
    while (seconds_behind(playout, now) > 0 && g_get_monotonic_time() < now + IDLE_MICROSECONDS) {
        engine_render(playout->deck.engine, NULL, outputs, SPARE_FRAMES);
        tap_capture(&playout->tap, outputs, playout->deck.format.outputs, SPARE_FRAMES);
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
    return (double)(now - playout->steady_epoch) / 1e6 * playout->deck.format.rate;
}
