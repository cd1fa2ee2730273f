#include "daemon/control/kinds/clock.h"

#include "daemon/control/things/batch.h"
#include "daemon/control/things/dump_lines.h"
#include "daemon/control/things/schedule.h"
#include "daemon/control/things/values.h"

typedef struct {
    Thing thing;
    Timer timer;
    int64_t next_beat; // that the timer is set for
} Clock;

static void await_beat(Clock *clock)
{
    Timeline *timeline = &clock->thing.tree->timeline;
    timer_set(timeline, &clock->timer, beats_frame_of(&timeline->beats, clock->next_beat));
}

static void announce(void *owner)
{
    Clock *clock = owner;
    Tree *tree = clock->thing.tree;
    BarBeat place = beats_place_of(&tree->timeline.beats, (double)clock->next_beat++);
    publish(&tree->replies, tree->timeline.now,
            &MESSAGE("/event/beat", INTEGER_ATOM(place.bar), INTEGER_ATOM((int64_t)place.beat)));
    await_beat(clock);
}

static void read_settings(Thing *clock, bool has_moved)
{
    Timeline *timeline = &clock->tree->timeline;
    timeline->beats.beat_frames = timeline->rate * 60 / thing_number(clock, KEY_TEMPO);
    timeline->beats.is_paused = thing_number(clock, KEY_PAUSE);
    timeline->beats.beats_per_bar = (int)thing_number(clock, KEY_BEATS_PER_BAR);
    await_beat((Clock *)clock);
    batch_add(clock->tree, (Command){COMMAND_BEATS, .beats = timeline->beats});
    schedule_follow_beats(clock->tree->schedule, has_moved);
}

static void seek(Thing *clock, BarBeat place)
{
    Timeline *timeline = &clock->tree->timeline;
    timeline->beats = (Beats){timeline->now, place.beat - 1, .bar = place.bar - 1};
    ((Clock *)clock)->next_beat = (int64_t)ceil(place.beat - 1);
    read_settings(clock, true);
}

static void create(Thing *clock)
{
    ((Clock *)clock)->timer = (Timer){announce, clock, .is_quiet = true};
}

static void start(Thing *clock)
{
    thing_forget(clock, KEY_PAUSE);
    seek(clock, (BarBeat){1, 1});
}

static bool act(Thing *clock, const Request *request)
{
    const double *numbers = request->setting->numbers;
    if (request->key == KEY_START_CLOCK)
        start(clock);
    if (request->key == KEY_SEEK_CLOCK)
        seek(clock, (BarBeat){(int64_t)numbers[0], numbers[1]});
    return request->key == KEY_START_CLOCK || request->key == KEY_SEEK_CLOCK;
}

static void apply(Thing *clock, KeyId key G_GNUC_UNUSED, Pace pace G_GNUC_UNUSED)
{
    beats_anchor(&clock->tree->timeline.beats, clock->tree->timeline.now);
    read_settings(clock, false);
}

static BarBeat place_now(const Timeline *timeline)
{
    return beats_place_of(&timeline->beats, beats_at(&timeline->beats, timeline->now));
}

static bool query(Thing *clock, const Answer *answer)
{
    BarBeat place = place_now(&clock->tree->timeline);
    return answer->key == KEY_CLOCK_PLACE &&
           ANSWER(answer, INTEGER_ATOM(place.bar), FLOAT_ATOM(place.beat));
}

static void dump(Thing *clock, DumpLines *lines)
{
    BarBeat place = place_now(&clock->tree->timeline);
    dump_add(lines, INTEGER_ATOM(place.bar));
    dump_add(lines, DOUBLE_ATOM(round(place.beat * 1e8) / 1e8));
    dump_line(lines, clock, KEY_SEEK_CLOCK);
}

const KindRow CLOCK_ROW = {
    KIND_CLOCK, sizeof(Clock),  .create = create, .start = start,
    .act = act, .apply = apply, .query = query,   .dump = dump,
};
