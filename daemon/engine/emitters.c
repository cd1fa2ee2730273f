// Which emitters are looked at, and when.

#include <stdlib.h>
#include <string.h>

#include "daemon/base/memory.h"
#include "daemon/dsp/kernels/vector.h"
#include "daemon/engine/hearing.h"
#include "daemon/engine/parts/attention.h"
#include "daemon/engine/parts/lending.h"
#include "daemon/engine/parts/notes.h"
#include "daemon/engine/rooms/flight.h"
#include "daemon/engine/shared_gain.h"

// These bound a tick's work. What is left over waits for the next.
enum { WAITING_PER_TICK = 2048, RETURNS_PER_TICK = 4096 };
// The scan may find a long shape at each tick, though it is out of range. It is heard once in this
// many.
enum { FAR_SHAPE_TICKS = 8 };

// After a change, a voice's gains and filters have settled within this many segments.
enum { SETTLING_TICKS = 12 };

static int own_playheads(const EngineConfig *config)
{
    return config->output_count > 1 ? config->output_count : 0;
}

bool emitters_init(Emitters *emitters, const EngineConfig *config)
{
    int count = config->emitters;
    *emitters = (Emitters){
        .all = memory_reserved(count, sizeof(Emitter)),
        .own_playheads = memory_reserved(count, own_playheads(config) * sizeof(Playhead)),
        .instances = memory_resident(KINDS[KIND_SOUND].most, sizeof(uint32_t)),
        .unstopped = memory_resident(KINDS[KIND_SOUND].most, sizeof(Instances)),
        .starting.slots = memory_resident(count, sizeof(uint32_t)),
        .waiting.slots = memory_resident(count, sizeof(uint32_t)),
        .found = memory_resident(scan_room(config), sizeof(uint32_t)),
    };
    return emitters->all && emitters->own_playheads && emitters->instances && emitters->unstopped &&
           emitters->starting.slots && emitters->waiting.slots && emitters->found &&
           scan_init(&emitters->scan, config);
}

void engine_prepare_emitter(Engine *engine, uint32_t slot)
{
    Emitters *emitters = &engine->emitters;
    size_t count = own_playheads(&engine->config);
    for (; emitters->prepared <= slot; emitters->prepared++) {
        Playhead *own = emitters->own_playheads + emitters->prepared * count;
        memset(own, 0, count * sizeof *own);
        emitters->all[emitters->prepared] =
            (Emitter){.waiting_index = NO_SLOT, .own_playheads = own};
    }
}

void emitters_clear(Emitters *emitters)
{
    for (uint32_t i = 0; i < emitters->prepared; i++) {
        loan_free(LOAN_EMITTER, emitters->all[i].traits);
        loan_free(LOAN_RESPONSE, emitters->all[i].responses);
        performance_free(&emitters->all[i]);
        g_free(emitters->all[i].shades);
        if (emitters->all[i].sample)
            sample_release(emitters->all[i].sample);
    }
    free(emitters->all);
    free(emitters->own_playheads);
    free(emitters->instances);
    free(emitters->unstopped);
    free(emitters->starting.slots);
    free(emitters->waiting.slots);
    scan_clear(&emitters->scan);
    free(emitters->found);
}

static void set_waiting(Emitters *emitters, Emitter *emitter, bool is_waiting)
{
    SlotList *list = &emitters->waiting;
    if (is_waiting && emitter->waiting_index == NO_SLOT) {
        emitter->waiting_index = list->count;
        list->slots[list->count++] = (uint32_t)(emitter - emitters->all);
    } else if (!is_waiting && emitter->waiting_index != NO_SLOT) {
        uint32_t last = list->slots[--list->count];
        list->slots[emitter->waiting_index] = last;
        emitters->all[last].waiting_index = emitter->waiting_index;
        emitter->waiting_index = NO_SLOT;
    }
}

static void watch_for_return(Engine *engine, const Emitter *emitter)
{
    Emitters *emitters = &engine->emitters;
    scan_watch(&emitters->scan, (int)(emitter - emitters->all), emitter, engine->segment);
}

static void stop_watching(Emitters *emitters, const Emitter *emitter)
{
    scan_forget(&emitters->scan, (int)(emitter - emitters->all));
}

void emitters_enter(Engine *engine, Emitter *emitter)
{
    SlotList *list = &engine->emitters.starting;
    if (!emitter->is_starting)
        list->slots[list->count++] = (uint32_t)(emitter - engine->emitters.all);
    emitter->is_starting = true;
    emitter->parts_need_no_care = false;
}

void emitters_notice(Engine *engine, Emitter *emitter)
{
    if (!emitter_is_mixed(emitter) && emitter_is_running(emitter))
        set_waiting(&engine->emitters, emitter, true);
}

void emitters_repitch(Engine *engine)
{
    Emitters *emitters = &engine->emitters;
    emitters->repitched_at = engine->moment;
    emitters->sweep = emitters->sweep ? emitters->sweep : emitters->scan.count;
}

static void sweep_for_pitch(Engine *engine)
{
    Emitters *emitters = &engine->emitters;
    for (int i = 0; i < WAITING_PER_TICK && emitters->sweep; i++)
        if (scan_is_watching(&emitters->scan, --emitters->sweep))
            emitters_notice(engine, &emitters->all[emitters->sweep]);
}

void emitters_moved(Engine *engine, Emitter *emitter)
{
    if (emitter->is_away && emitter_is_running(emitter))
        watch_for_return(engine, emitter);
}

void emitters_withdraw(Engine *engine, Emitter *emitter)
{
    voices_release(engine, emitter);
    voices_note_crowded_out(&engine->voices, emitter, false);
    set_waiting(&engine->emitters, emitter, false);
    stop_watching(&engine->emitters, emitter);
}

// Puts an emitter that has just been heard on the waiting list, under the scan, or neither.
static void set_condition(Engine *engine, Emitter *emitter, const Hearings *hearings)
{
    Emitters *emitters = &engine->emitters;
    const Performance *performance = emitter->performance;
    bool is_mixed = emitter_is_mixed(emitter);
    emitter->is_away = hearings->is_away;
    emitter->parts_need_no_care = performance && performance->is_asleep && !performance->has_end &&
                                  !performance_needs_care(performance);
    voices_note_crowded_out(&engine->voices, emitter,
                            !is_mixed && hearings->audible &&
                                (!performance || performance->is_asleep));
    bool is_watched = hearings->is_away && !emitter->traits->is_relative;
    if (is_watched)
        watch_for_return(engine, emitter);
    else
        stop_watching(emitters, emitter);
    // The scan cannot tell when a sound ends, or keep its place while its speed changes.
    bool needs_care = hearings->each[emitter->traits->lead_output].changes_speed ||
                      emitter->ends_at != FRAME_NEVER ||
                      (performance && performance_needs_care(performance)) ||
                      (emitter_has_an_end(emitter) && !emitter->traits->restarts_on_return);
    set_waiting(emitters, emitter,
                is_mixed ? performance && performance->lacks_voices : !is_watched || needs_care);
}

// An output shares the emitter's playhead until it first hears another speed than the lead does.
static inline void steer(Engine *engine, Emitter *emitter, const Hearings *hearings, bool at_once)
{
    int lead = emitter->traits->lead_output;
    FOR_EACH_BIT (output, emitter->traits->outputs & ~emitter->parted & ~bit_of(lead)) {
        if (hearings->each[output].step != hearings->each[lead].step) {
            emitter->own_playheads[output] = emitter->playhead;
            emitter->parted |= bit_of(output);
        }
    }
    FOR_EACH_PLAYHEAD (head, emitter) {
        int32_t step =
            hearings->each[head == &emitter->playhead ? lead : head - emitter->own_playheads].step;
        if (at_once || head->wait)
            playhead_set_step(head, step);
        else
            playhead_steer(head, step, engine->segment);
    }
}

static void unseat(Engine *engine, Emitter *emitter)
{
    if (emitter->performance)
        notes_unseat(emitter->performance);
    else
        voices_release(engine, emitter);
}

static void seat(Engine *engine, Emitter *emitter)
{
    if (!emitter_is_running(emitter))
        return;
    Hearings hearings;
    if (emitter->performance) {
        if (!performance_seat(emitter->performance, &hearings))
            return;
        if (engine->acoustics.is_on)
            flight_hold_back(engine, emitter, &hearings);
        return set_condition(engine, emitter, &hearings);
    }
    voices_release(engine, emitter);
    hear(engine, emitter, &hearings);
    if (emitter->is_setting_out && engine->acoustics.has_travel)
        flight_begin(engine, emitter, &hearings);
    emitter->is_setting_out &= emitter->is_starting;
    if (engine->acoustics.is_on)
        flight_hold_back(engine, emitter, &hearings);
    steer(engine, emitter, &hearings, true);
    if (emitter->playhead.at < engine->moment && !emitter_make_up_time(engine, emitter))
        return;
    if (hearings.audible)
        voices_contend(engine, emitter, NULL, &hearings, true);
    set_condition(engine, emitter, &hearings);
}

void emitters_seat(Engine *engine, bool is_final)
{
    Emitters *emitters = &engine->emitters;
    SlotList *list = &emitters->starting;
    for (int i = emitters->seated; i < list->count; i++)
        instances_judge(engine, &emitters->all[list->slots[i]]);
    if (list->count)
        view_now(engine);
    // All at once, or each would have the voices ranked anew.
    for (int i = 0; is_final && i < emitters->seated; i++)
        unseat(engine, &emitters->all[list->slots[i]]);
    for (int i = is_final ? 0 : emitters->seated; i < list->count; i++) {
        Emitter *emitter = &emitters->all[list->slots[i]];
        emitter->is_starting = !is_final;
        seat(engine, emitter);
    }
    if (is_final)
        list->count = 0;
    emitters->seated = list->count;
}

static inline bool plays_a_field(const Emitter *emitter)
{
    for (const Voice *voice = emitter->voice; voice; voice = voice->fellow)
        if (bed_is_field(voice->path->bed))
            return true;
    return false;
}

Frame emitters_settled_before(const Engine *engine, const Emitter *emitter)
{
    return emitter->heard_at - SETTLING_TICKS * engine->segment;
}

// What may have changed since the emitter was last heard, in it or in its voice.
typedef enum { CHANGE_NONE, CHANGE_OF_PLACE, CHANGE_ANY } Change;

TEMPLATE Change find_change(Engine *engine, Emitter *emitter)
{
    crowd_catch_up(engine, emitter);
    const EmitterTraits *traits = emitter->traits;
    Frame settled = emitters_settled_before(engine, emitter);
    if (emitter->changed_at >= settled || emitter->glides_end >= settled ||
        engine->emitters.repitched_at >= settled || traits->curves.count || traits->send_count ||
        traits->doppler != 0 || (emitter->voice && emitter->sample && emitter->sample->is_streamed))
        return CHANGE_ANY;
    Frame moved_at = MAX(emitter->placed_at, emitter->motion.arrival);
    bool minds_listener = traits->is_placed || plays_a_field(emitter);
    FOR_EACH_BIT (index, minds_listener ? traits->outputs : 0) {
        const Output *output = &engine->outputs[index];
        if (output->changed_at >= settled)
            return CHANGE_ANY;
        moved_at = MAX(moved_at, output_moved_at(output));
    }
    bool is_in_the_open =
        !emitter->shades && !engine->acoustics.is_on && !engine->acoustics.has_air;
    if (moved_at >= settled && !(traits->is_placed && is_in_the_open))
        return CHANGE_ANY;
    if (shared_gain_of(engine, traits) != emitter->shared_gain)
        return CHANGE_ANY;
    return moved_at >= settled ? CHANGE_OF_PLACE : CHANGE_NONE;
}

// Brings the emitter's playheads up to this tick. False if it has ended.
TEMPLATE bool advance(Engine *engine, Emitter *emitter)
{
    FOR_EACH_PLAYHEAD (head, emitter)
        playhead_advance(head, emitter->sample, engine->moment, engine->segment);
    return !emitter_has_an_end(emitter) || !emitter_expire(engine, emitter, &emitter->playhead);
}

static inline void note_hearing(const Engine *engine, Emitter *emitter, const Hearings *hearings)
{
    if (hearings->shared_gain != emitter->shared_gain)
        emitter->changed_at = engine->moment;
    emitter->shared_gain = hearings->shared_gain;
    emitter->heard_at = engine->moment;
}

static inline void hear_anew(Engine *engine, Emitter *emitter, Hearings *hearings)
{
    hear(engine, emitter, hearings);
    bool restarts = emitter->is_away && !hearings->is_away && emitter->traits->restarts_on_return &&
                    emitter->ends_at == FRAME_NEVER;
    if (restarts) {
        emitter_rewind(engine, emitter);
        hear(engine, emitter, hearings);
    }
    if (engine->acoustics.is_on)
        flight_hold_back(engine, emitter, hearings);
    steer(engine, emitter, hearings, restarts);
    note_hearing(engine, emitter, hearings);
}

// Most ticks change nothing, or only where it is heard from. False if this one must do more.
static bool keep_notes_going(Engine *engine, Emitter *emitter)
{
    Performance *performance = emitter->performance;
    Change change = performance_is_at_rest(performance) ? find_change(engine, emitter) : CHANGE_ANY;
    if (change == CHANGE_ANY || (change == CHANGE_OF_PLACE && !notes_hear_place(performance)))
        return false;
    if (change == CHANGE_OF_PLACE)
        emitter->heard_at = engine->moment;
    notes_keep_time(performance, change == CHANGE_OF_PLACE);
    return true;
}

// The same for an emitter that plays one file.
TEMPLATE bool keep_voices_going(Engine *engine, Emitter *emitter)
{
    Change change = find_change(engine, emitter);
    if (change == CHANGE_ANY)
        return false;
    if (change == CHANGE_OF_PLACE) {
        if (!hear_place(engine, emitter, emitter->voice))
            return false;
        emitter->heard_at = engine->moment;
    }
    for (Voice *voice = emitter->voice; voice; voice = voice->fellow)
        voice_keep_time(voice, engine->moment, change == CHANGE_OF_PLACE);
    return true;
}

// With `may_steal` this is its turn among those that wait.
static void tick_performance(Engine *engine, Emitter *emitter, bool may_steal)
{
    Performance *performance = emitter->performance;
    bool is_mixed = emitter_is_mixed(emitter);
    if (is_mixed && !may_steal && keep_notes_going(engine, emitter))
        return;
    Hearings hearings;
    if (is_mixed) {
        performance_follow(performance, may_steal, &hearings);
        if (engine->acoustics.is_on)
            flight_hold_back(engine, emitter, &hearings);
        note_hearing(engine, emitter, &hearings);
        if (emitter_is_mixed(emitter) && !performance->lacks_voices && !may_steal)
            return;
    } else {
        hear_anew(engine, emitter, &hearings);
        performance_visit(performance, &hearings);
    }
    set_condition(engine, emitter, &hearings);
}

static void tick_voiced(Engine *engine, Emitter *emitter)
{
    if (!advance(engine, emitter))
        return;
    if (emitter->performance)
        return tick_performance(engine, emitter, false);
    if (keep_voices_going(engine, emitter))
        return;
    // These come from memory while the emitter is being heard.
    __builtin_prefetch(&emitter->voice->path->sound.aim.size);
    __builtin_prefetch(emitter->voice->path->strands);
    Hearings hearings;
    hear_anew(engine, emitter, &hearings);
    voices_follow(engine, emitter, NULL, &hearings);
    if (!emitter->voice)
        set_condition(engine, emitter, &hearings);
}

static inline bool can_wait_its_turn(const Engine *engine, const Emitter *emitter, uint32_t slot)
{
    return emitter->is_away && emitter->traits->shape &&
           MAX(emitter->changed_at, emitter->placed_at) < emitter->heard_at &&
           (engine->moment / engine->segment + slot) % FAR_SHAPE_TICKS;
}

// Its reach has grown to take in a listener, but it has most likely gone another way. Finding that
// out takes far less than hearing it. One that is waiting has more than its place to keep up.
static bool is_still_far(Engine *engine, Emitter *emitter)
{
    const EmitterTraits *traits = emitter->traits;
    if (!emitter->is_away || emitter->waiting_index != NO_SLOT || !traits->journey || traits->shape)
        return false;
    motion_follow(&emitter->motion, traits->journey, engine->view.time, engine->moment);
    for (int i = 0; i < engine->listener_count; i++)
        if (vec3_length(vec3_sub(emitter->motion.place, engine->listeners[i].place)) <
            traits->rolloff.max_distance)
            return false;
    watch_for_return(engine, emitter);
    return true;
}

static void tick_voiceless(Engine *engine, const uint32_t *slots, int count)
{
    for (int i = 0; i < count; i++) {
        Emitter *emitter = &engine->emitters.all[slots[i]];
        if (emitter->voice || emitter->life != LIFE_PLAYING || is_still_far(engine, emitter) ||
            !advance(engine, emitter) || can_wait_its_turn(engine, emitter, slots[i]))
            continue;
        if (emitter->shared_gain == 0 && (!emitter->performance || emitter->parts_need_no_care) &&
            find_change(engine, emitter) == CHANGE_NONE)
            continue;
        if (emitter->performance) {
            tick_performance(engine, emitter, true);
            continue;
        }
        Hearings hearings;
        hear_anew(engine, emitter, &hearings);
        if (hearings.audible)
            voices_contend(engine, emitter, NULL, &hearings, false);
        set_condition(engine, emitter, &hearings);
    }
}

static int take_turns(Emitters *emitters)
{
    int count = MIN(emitters->waiting.count, WAITING_PER_TICK);
    for (int i = 0; i < count; i++) {
        emitters->turn = emitters->turn + 1 < emitters->waiting.count ? emitters->turn + 1 : 0;
        emitters->found[i] = emitters->waiting.slots[emitters->turn];
    }
    return count;
}

static uint64_t listeners_in_use(const Engine *engine)
{
    uint64_t listeners = 0;
    FOR_EACH_OUTPUT (output, engine)
        for (int i = 0; i < output->listener_count; i++)
            listeners |= bit_of((int)(output->listeners[i] - engine->listeners));
    return listeners;
}

void emitters_tick(Engine *engine)
{
    Emitters *emitters = &engine->emitters;
    for (Voice *voice = engine->voices.first, *next; voice; voice = next) {
        // The tick may recycle any voice of the same emitter.
        for (next = voice->next; next && next->emitter && next->emitter == voice->emitter;)
            next = next->next;
        if (next && next->note) {
            __builtin_prefetch(next->note);
            __builtin_prefetch(&next->note->tinted_at);
            __builtin_prefetch(next->emitter ? next->emitter->performance : NULL);
        }
        if (voice->emitter && voice->aimed_at != engine->moment)
            tick_voiced(engine, voice->emitter);
    }
    voices_shed(engine);
    sweep_for_pitch(engine);
    scan_grow(&emitters->scan, engine->moment / engine->segment);
    engine->voices.is_ranked = false;
    tick_voiceless(engine, emitters->found, take_turns(emitters));
    FOR_EACH_BIT (listener, emitters->scan.count ? listeners_in_use(engine) : 0) {
        int count = scan_find(&emitters->scan, engine->listeners[listener].place, emitters->found);
        tick_voiceless(engine, emitters->found, MIN(count, RETURNS_PER_TICK));
    }
}
