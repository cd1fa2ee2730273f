#include "daemon/engine/answers.h"

#include <string.h>

#include "daemon/engine/hearing.h"
#include "daemon/engine/parts/lending.h"
#include "daemon/engine/parts/life.h"
#include "daemon/engine/state.h"

static EmitterState state_of(const Emitter *emitter)
{
    if (emitter->life != LIFE_PLAYING)
        return emitter->life == LIFE_LOADING ? STATE_LOADING : STATE_STOPPED;
    if (emitter->performance && performance_is_loading(emitter->performance))
        return STATE_LOADING;
    if (emitter->is_paused)
        return STATE_PAUSED;
    if (emitter->ends_at != FRAME_NEVER)
        return STATE_STOPPING;
    return emitter->voice ? STATE_PLAYING : STATE_VIRTUAL;
}

// The emitter's place in its sound, `ago` frames before the moment.
static double seconds_into(const Engine *engine, const Emitter *emitter, Frame ago)
{
    if (emitter->performance)
        return performance_seconds(emitter->performance);
    const Sample *sample = emitter->sample;
    Playhead head = emitter_playhead_now(engine, emitter);
    bool is_looping = head.is_looping && sample;
    Frame place = is_looping ? sample_place(sample, head.index) : head.index;
    Frame earlier = place - llround((double)ago * head.next_step / UNIT_STEP);
    if (is_looping && place >= sample->loop_start && earlier < sample->loop_start)
        earlier = sample->loop_end - 1 -
                  (sample->loop_start - 1 - earlier) % (sample->loop_end - sample->loop_start);
    return (double)MAX(earlier, 0) / engine->config.rate;
}

static void mark_speakers(const Voice *voice, uint8_t *bits)
{
    for (const Strand *strand = voice ? voice->path->strands : NULL; strand; strand = strand->next)
        for (int i = 0; i < voice->path->output->channels; i++)
            if (voice->path->is_binaural ||
                fabsf(strand_gain(&voice->path->output->paths, strand->gains, i).future) >
                    SILENCE * voice->path->gain)
                bits[i / 8] |= 1 << i % 8;
}

// Whether the output's speakers can get the sound, by its bus or by a send.
static bool is_carried(const Output *output, const EmitterTraits *traits)
{
    bool is_so = stem_carries(output, traits->bus);
    for (int i = 0; i < traits->send_count; i++)
        is_so |= stem_carries(output, traits->sends[i].bus);
    return is_so;
}

// An output that does not play the emitter has the factors of one that does.
static void describe_level(Output *output, Emitter *emitter, Inquiry *inquiry)
{
    const EmitterTraits *traits = emitter->traits;
    const AcousticsTraits *acoustics = &output->engine->acoustics;
    bool plays = traits->outputs & bit_of(output->index),
         is_heard = plays && is_carried(output, traits);
    Hearings hearings;
    view_now(output->engine);
    hear(output->engine, emitter, &hearings);
    const Hearing *hearing = &hearings.each[plays ? output->index : traits->lead_output];
    inquiry->emitter.level = is_heard && hearing->dry_level > SILENCE ? hearing->dry_level : 0;
    inquiry->emitter.has_air = acoustics->has_air && traits->is_placed;
    inquiry->emitter.room_level =
        plays && stem_carries(output, acoustics->bus) ? hearing->room.level : 0;
    memcpy(inquiry->emitter.factors, hearing->factors, sizeof hearing->factors);
    inquiry->emitter.factors[FACTOR_OUTPUT] = is_heard;
    float fade = emitter->performance ? performance_fade(emitter->performance) : 1;
    inquiry->emitter.level *= fade;
    inquiry->emitter.factors[FACTOR_STOP] *= fade;
}

// A performance that nobody hears has been left where it was.
static void catch_up(Engine *engine, Emitter *emitter)
{
    if (!emitter->performance)
        return;
    view_now(engine);
    performance_catch_up(emitter->performance);
}

static void describe_emitter(Engine *engine, Emitter *emitter, Inquiry *inquiry)
{
    catch_up(engine, emitter);
    bool is_playing = !emitter_has_ended(engine, emitter) && emitter->life == LIFE_PLAYING;
    inquiry->emitter.state = state_of(emitter);
    if (!is_playing)
        return;
    const Voice *voice = voices_find(emitter, inquiry->output);
    describe_level(&engine->outputs[inquiry->output], emitter, inquiry);
    inquiry->emitter.has_voice =
        emitter_is_mixed(emitter) || voices_have_place(engine, emitter, NULL);
    inquiry->emitter.is_starved = voice && voice->source.is_starved;
    mark_speakers(voice, inquiry->emitter.speakers);
    // An emitter that has just become audible gets its voice at the next tick.
    if (inquiry->emitter.state == STATE_VIRTUAL || inquiry->emitter.state == STATE_PLAYING)
        inquiry->emitter.state =
            inquiry->emitter.level + inquiry->emitter.room_level > 0 && inquiry->emitter.has_voice
                ? STATE_PLAYING
                : STATE_VIRTUAL;
    inquiry->emitter.seconds = seconds_into(engine, emitter, 0);
    const Sample *sample = emitter->sample;
    inquiry->emitter.has_broken_off = sample && sample->frames_lost &&
                                      inquiry->emitter.seconds * engine->config.rate >=
                                          (double)(sample->frames - sample->frames_lost);
}

static Progress progress_at(const Engine *engine, const Emitter *emitter, Frame frame)
{
    Frame now = emitter->is_paused ? emitter->playhead.at : engine->moment;
    Frame then = MAX(MIN(frame, now), emitter->started_at);
    bool will_restart = emitter->is_away && emitter->traits->restarts_on_return;
    Progress progress = {will_restart ? 0 : seconds_into(engine, emitter, now - then),
                         then - emitter->started_at};
    if (emitter->ends_at == FRAME_NEVER)
        return progress;
    then = MAX(then, emitter->stopped_at);
    const Glide *fade = &emitter->glides[GLIDE_STOP];
    progress.stop.since = then - emitter->stopped_at;
    // The parts have their own ends. This one counts only if they cannot be restored.
    progress.stop.left =
        emitter->ends_at < ENDS_WITH_PARTS ? emitter->ends_at - then : engine->config.rate;
    progress.stop.is_release = emitter->is_releasing;
    progress.stop.from = fade->from;
    progress.stop.seconds = (float)(fade->end - fade->start) / (float)engine->config.rate;
    progress.stop.cut = (float)MAX(fade->end - emitter->ends_at, 0) / (float)engine->config.rate;
    return progress;
}

static Bookmark bookmark_of(Engine *engine, Emitter *emitter, Frame frame, Performance *copy)
{
    catch_up(engine, emitter);
    Bookmark mark = {
        .run = emitter->run, .has_ended = emitter_has_ended(engine, emitter), .performance = copy};
    if (emitter->life != LIFE_PLAYING)
        return mark;
    const Performance *performance = emitter->performance;
    mark.has_parts = performance && copy && copy->terms.part_room >= performance->used &&
                     copy->terms.follower_room >= performance->follower_count;
    if (mark.has_parts) {
        performance_bookmark(performance, frame, copy);
        engine_charge(engine, performance->used);
    }
    Frame length = emitter->sample ? emitter->sample->frames : 0;
    mark.has_begun = true;
    mark.progress = progress_at(engine, emitter, frame);
    mark.offset =
        emitter->start_offset + emitter->start_share * (double)length / engine->config.rate;
    mark.gain = emitter->random_gain;
    mark.pitch = emitter->random_pitch;
    return mark;
}

static void fill_bookmarks(Engine *engine, Inquiry *inquiry)
{
    Emitter *first = &engine->emitters.all[inquiry->bookmarks.first];
    for (uint32_t i = 0; i < inquiry->bookmarks.count; i++)
        inquiry->bookmarks.each[i] = bookmark_of(engine, first + i, inquiry->bookmarks.frame,
                                                 inquiry->bookmarks.each[i].performance);
    engine_charge(engine, (int)inquiry->bookmarks.count / 2);
}

static void add_sighting(const Engine *engine, const Emitter *emitter, Inquiry *inquiry)
{
    if (emitter->open_level <= SILENCE || inquiry->audible.count == inquiry->audible.room)
        return;
    const Voice *voice = voices_find(emitter, inquiry->output);
    bool is_heard = voice && is_carried(voice->path->output, emitter->traits);
    inquiry->audible.sightings[inquiry->audible.count++] = (Sighting){
        (uint32_t)(emitter - engine->emitters.all), is_heard ? voice_level(voice) : 0,
        emitter->open_level, emitter->near_outputs, emitter->shades ? emitter->shades->near : 0};
}

static void list_audible(Engine *engine, Inquiry *inquiry)
{
    for (const Voice *voice = engine->voices.first; voice; voice = voice->next)
        if (voices_is_first(voice))
            add_sighting(engine, voice->emitter, inquiry);
    // From where the turns have got to, so that a crowd is covered over several answers.
    const Emitters *emitters = &engine->emitters;
    for (int i = 0; i < MIN(emitters->waiting.count, inquiry->audible.room); i++) {
        uint32_t slot = emitters->waiting.slots[(emitters->turn + i) % emitters->waiting.count];
        if (!emitter_is_mixed(&emitters->all[slot]))
            add_sighting(engine, &emitters->all[slot], inquiry);
    }
    engine_charge(engine,
                  (engine->voices.count + MIN(emitters->waiting.count, inquiry->audible.room)) / 8);
}

// `channel` counts those of all outputs.
static float speaker_meter(const Engine *engine, uint32_t channel)
{
    const Output *output = engine->outputs;
    while ((int)channel >= output->first_channel + output->channels)
        output++;
    return output->speakers.all[channel - output->first_channel].meter;
}

void engine_answer(Engine *engine, uint32_t slot, Inquiry *inquiry)
{
    Output *output = &engine->outputs[inquiry->output];
    switch (inquiry->question) {
    case ASK_EMITTER:
        emitters_seat(engine, false);
        describe_emitter(engine, &engine->emitters.all[slot], inquiry);
        break;
    case ASK_LAYER:
        view_now(engine);
        inquiry->value = shares_get(output, slot)->share;
        break;
    case ASK_BUS:
        inquiry->value = gain_to_db(output->buses.all[slot].meter);
        break;
    case ASK_EFFECT:
        inquiry->value = output_reduction(output, slot);
        break;
    case ASK_LIMITER:
        inquiry->value = 0 - gain_to_db(limiter_gain(engine->outputs[slot].speakers.limiter));
        break;
    case ASK_SPEAKER:
        inquiry->value = gain_to_db(speaker_meter(engine, slot));
        break;
    case ASK_COUNTS:
        emitters_seat(engine, false);
        inquiry->counts.voices = engine->voices.count;
        inquiry->counts.mixed = engine->voices.count - engine->voices.further_notes;
        inquiry->counts.emitters = engine->emitters.alive;
        inquiry->counts.starved = engine->voices.starved;
        break;
    case ASK_AUDIBLE:
        emitters_seat(engine, false);
        list_audible(engine, inquiry);
        break;
    case ASK_BOOKMARKS:
        fill_bookmarks(engine, inquiry);
        break;
    case ASK_NOTHING:
        break;
    }
    engine_report(engine, (Event){EVENT_ANSWERED, .inquiry = inquiry});
}

static bool is_awaited(const Emitter *emitter)
{
    return emitter && !emitter->is_recurring && emitter_is_running(emitter) &&
           emitter_has_an_end(emitter) &&
           !(emitter->is_away && emitter->traits->restarts_on_return &&
             emitter->ends_at == FRAME_NEVER);
}

bool engine_awaits_endings(const Engine *engine)
{
    for (const Voice *voice = engine->voices.first; voice; voice = voice->next)
        if (is_awaited(voice->emitter))
            return true;
    const Emitters *emitters = &engine->emitters;
    for (int i = 0; i < emitters->waiting.count; i++)
        if (is_awaited(&emitters->all[emitters->waiting.slots[i]]))
            return true;
    FOR_EACH_OUTPUT (output, engine)
        if (output->speakers.is_testing)
            return true;
    return emitters->starting.count > 0;
}

bool engine_is_quiet(const Engine *engine)
{
    return engine->voices.count + engine->voices.tails == 0 && !engine_reverb_frames(engine);
}

Frame engine_reverb_frames(const Engine *engine)
{
    Frame longest = 0;
    FOR_EACH_OUTPUT (output, engine) {
        Frame own = output_ring_frames(output);
        longest = MAX(longest, own);
    }
    return longest;
}

Frame engine_delay_frames(const Engine *engine)
{
    double longest = 0;
    FOR_EACH_OUTPUT (output, engine)
        for (int channel = 0; channel < output->channels; channel++)
            longest = MAX(longest, output->speakers.all[channel].delay);
    return llround(longest * engine->config.rate);
}
