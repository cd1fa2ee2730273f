#include "daemon/engine/parts/notes.h"

#include "daemon/engine/parts/colour.h"
#include "daemon/engine/parts/parts.h"
#include "daemon/engine/parts/timing.h"
#include "daemon/engine/rooms/flight.h"
#include "daemon/engine/state.h"

static inline int32_t lead_step(const Emitter *emitter, const Hearings *hearings)
{
    return hearings->each[emitter->traits->lead_output].step;
}

int32_t note_step(const Performance *performance, const SoundPart *part)
{
    Emitter *emitter = performance->emitter;
    float open_level = emitter->open_level;
    Hearings hearings;
    hear_part(performance->engine, emitter, part, &hearings);
    emitter->open_level = open_level;
    return lead_step(emitter, &hearings);
}

Frame note_flight(const Performance *performance)
{
    Emitter *emitter = performance->emitter;
    if (!performance->engine->acoustics.has_travel)
        return 0;
    Hearings hearings;
    hear(performance->engine, emitter, &hearings);
    return flight_frames(performance->engine, &hearings.each[emitter->traits->lead_output]);
}

// Where no joint can come of it, each output hears a note in its own time and at its own speed.
static bool may_part_ways(const Performance *performance, const SoundPart *note)
{
    bool is_joined = note->flags & PART_IS_JOINED || performance->follower_count;
    for (const SoundPart *part = note; part; part = part_holder(performance, part)) {
        if (part->form == FORM_REPEAT)
            return true;
        is_joined |= part->form == FORM_PLAYLIST && part_loops(performance, part);
    }
    return !is_joined || note->playhead.is_looping;
}

// All outputs share a part's attack curve and its drawn offset, which a shift in time would spoil.
static bool travels_to_each(const Performance *performance, const SoundPart *note)
{
    const Engine *engine = performance->engine;
    if (!engine->acoustics.has_travel || engine->config.output_count == 1 || !note->sample ||
        note->flags & (PART_IS_OFFSET | PART_IS_JOINED))
        return false;
    return may_part_ways(performance, note) && !colour_has_attack(performance, note);
}

static int32_t head_start_of(const Performance *performance, const Hearings *hearings, int output)
{
    const Hearing *lead = &hearings->each[performance->emitter->traits->lead_output];
    return flight_frames(performance->engine, lead) -
           flight_frames(performance->engine, &hearings->each[output]);
}

int32_t note_head_start(const Performance *performance, const SoundPart *note)
{
    if (!travels_to_each(performance, note))
        return 0;
    Hearings hearings;
    hear(performance->engine, performance->emitter, &hearings);
    int32_t most = 0;
    FOR_EACH_BIT (output, performance->emitter->traits->outputs)
        most = MAX(most, head_start_of(performance, &hearings, output));
    return most;
}

// Moves each voice that has just begun to the place that has reached its own listener.
static void shift_new_voices(Performance *performance, const SoundPart *note,
                             const Hearings *hearings, bool is_abrupt)
{
    Engine *engine = performance->engine;
    if (!travels_to_each(performance, note))
        return;
    double age = (double)(engine->moment - performance->origin) - note->began;
    for (Voice *voice = note->voice; voice; voice = voice->fellow) {
        if (voice->is_parted || voice->source.begin != engine->moment)
            continue;
        int32_t frames = MIN(head_start_of(performance, hearings, voice->output), note->early);
        // A loop's index does not say how often it has gone round.
        if (frames == 0 || (note->playhead.is_looping && frames < 0 && age > -frames))
            continue;
        Playhead head = voice->source.playhead;
        head.index += llround(frames * note_speed(note));
        voice->is_parted = true;
        source_start(engine, &voice->source, &head, is_abrupt);
        performance_change(performance);
    }
}

void note_release_voices(const Performance *performance, SoundPart *note)
{
    voices_release_note(performance->engine, note);
}

void note_follow_loop(const SoundPart *note)
{
    for (Voice *voice = note->voice; voice; voice = voice->fellow)
        if (voice->source.playhead.index < note->sample->loop_end)
            voice->source.playhead.is_looping = note->playhead.is_looping;
}

void notes_unseat(Performance *performance)
{
    FOR_EACH_PART (note, performance)
        if (note->flags & PART_IS_FRESH)
            note_release_voices(performance, note);
}

void notes_seat(Performance *performance, bool is_final)
{
    Engine *engine = performance->engine;
    Emitter *emitter = performance->emitter;
    FOR_EACH_PART (note, performance) {
        if (!(note->flags & PART_IS_FRESH))
            continue;
        note->flags &= is_final ? ~PART_IS_FRESH : ~0;
        note_release_voices(performance, note);
        Hearings hearings;
        hear_part(engine, emitter, note, &hearings);
        if (note->playhead.at == engine->moment)
            playhead_set_step(&note->playhead, lead_step(emitter, &hearings));
        // One that began while catching up is no longer at its beginning.
        if (!note->playhead.stride.accel)
            playhead_advance(&note->playhead, note->sample, engine->moment, engine->segment);
        if (hearings.audible)
            voices_contend(engine, emitter, note, &hearings, true);
        shift_new_voices(performance, note, &hearings, true);
        if (hearings.audible && !note->voice)
            emitter->changed_at = engine->moment;
    }
}

static inline void steer_voices(Performance *performance, const SoundPart *note,
                                const Hearings *hearings)
{
    const Engine *engine = performance->engine;
    for (Voice *voice = note->voice; voice; voice = voice->fellow) {
        if (!(hearings->audible & bit_of(voice->output)))
            continue;
        int32_t step = hearings->each[voice->output].step;
        if (!voice->is_parted &&
            (step == note->playhead.next_step || !may_part_ways(performance, note)))
            continue;
        Source *source = &voice->source;
        voice->is_parted = true;
        if (step != source->playhead.next_step && !source->playhead.is_looping)
            performance_change(performance);
        playhead_advance(&source->playhead, source->sample, engine->moment, engine->segment);
        playhead_steer(&source->playhead, step, engine->segment);
        source_choose_interpolator(engine, source);
    }
}

void notes_follow(Performance *performance, Claim claim, Hearings *hearings)
{
    Engine *engine = performance->engine;
    Emitter *emitter = performance->emitter;
    float open_level = 0;
    performance->lacks_voices = false;
    FOR_EACH_NOTE (note, performance) {
        if (note->voice && note->voice->aimed_at == engine->moment)
            continue;
        // These come from memory while the note is being heard.
        if (note->voice) {
            __builtin_prefetch(&note->voice->path->sound.aim.size);
            __builtin_prefetch(note->voice->path->strands);
        }
        if (!tint_is_fresh(engine, performance, note))
            colour_tint(performance, note);
        playhead_advance(&note->playhead, note->sample, engine->moment, engine->segment);
        hear_part(engine, emitter, note, hearings);
        open_level = MAX(open_level, emitter->open_level);
        note->flags &= ~PART_IS_FRESH;
        if (lead_step(emitter, hearings) != note->playhead.next_step)
            performance_change(performance);
        playhead_steer(&note->playhead, lead_step(emitter, hearings), engine->segment);
        if (note->voice) {
            if (engine->config.output_count > 1)
                steer_voices(performance, note, hearings);
            voices_follow(engine, emitter, note, hearings);
        } else if (hearings->audible && note->flags & PART_HAS_BEGUN && claim != CLAIM_NONE) {
            if (claim == CLAIM_ANY_VOICE || voices_have_place(engine, emitter, note))
                voices_contend(engine, emitter, note, hearings, false);
            performance->lacks_voices |= !note->voice;
        }
        if (engine->acoustics.has_travel)
            shift_new_voices(performance, note, hearings, false);
    }
    if (open_level > 0)
        emitter->open_level = open_level;
}

bool notes_hear_place(Performance *performance)
{
    Emitter *emitter = performance->emitter;
    float open_level = 0;
    FOR_EACH_NOTE (note, performance) {
        if (!hear_place(performance->engine, emitter, note->voice))
            return false;
        open_level = MAX(open_level, emitter->open_level);
    }
    emitter->open_level = open_level;
    return true;
}

void notes_keep_time(Performance *performance, bool have_moved)
{
    const Engine *engine = performance->engine;
    FOR_EACH_NOTE (note, performance) {
        playhead_advance(&note->playhead, note->sample, engine->moment, engine->segment);
        for (Voice *voice = note->voice; voice; voice = voice->fellow) {
            if (voice->is_parted)
                playhead_advance(&voice->source.playhead, note->sample, engine->moment,
                                 engine->segment);
            voice_keep_time(voice, engine->moment, have_moved);
        }
    }
}
