#include <stdlib.h>

#include "daemon/base/heap.h"
#include "daemon/base/memory.h"
#include "daemon/engine/parts/parts.h"
#include "daemon/engine/state.h"

// A newcomer must be this much louder to take a voice, or two near equals would take turns.
static const float HYSTERESIS = 1.41F;

bool voices_init(Voices *voices, const EngineConfig *config)
{
    int count = voices_most(config) * config->output_count;
    *voices = (Voices){
        .all = memory_resident(count, sizeof(Voice)),
        .channels_left = voices_strands(config) - SPARE_STRANDS,
        .limit = config->voices,
        .ranks = memory_resident(config->voices, sizeof(Rank)),
    };
    if (!voices->all || !voices->ranks)
        return false;
    for (int i = count - 1; i >= 0; i--) {
        voices->all[i].next = voices->free;
        voices->free = &voices->all[i];
    }
    return true;
}

void voices_clear(Voices *voices)
{
    for (const Voice *voice = voices->first; voice; voice = voice->next)
        if (voice->source.sample)
            sample_release(voice->source.sample);
    free(voices->all);
    free(voices->ranks);
}

static Sample *sample_of(const Emitter *emitter, const SoundPart *note)
{
    return note ? note->sample : emitter->sample;
}

static int channels_of(const Emitter *emitter, const SoundPart *note)
{
    return sample_of(emitter, note) ? sample_of(emitter, note)->channels : 1;
}

static Voice **chain_of(Emitter *emitter, SoundPart *note)
{
    return note ? &note->voice : &emitter->voice;
}

// The chain of the first note from `note` on that has one, or with NULL the emitter's first.
static Voice *chain_from(const Emitter *emitter, const SoundPart *note)
{
    if (!emitter->mixed_notes)
        return note ? NULL : emitter->voice;
    const Performance *performance = emitter->performance;
    for (note = note ? note : performance->parts; note < performance->parts + performance->used;
         note++)
        if (note->form == FORM_NOTE && note->voice)
            return note->voice;
    return NULL;
}

static Voice *next_of_emitter(const Voice *voice)
{
    return voice->fellow || !voice->note ? voice->fellow
                                         : chain_from(voice->emitter, voice->note + 1);
}

bool voices_have_place(const Engine *engine, const Emitter *emitter, const SoundPart *note)
{
    return engine->voices.count < engine->voices.limit &&
           engine->voices.channels_left >= channels_of(emitter, note);
}

bool voices_is_first(const Voice *voice)
{
    return voice->emitter && chain_from(voice->emitter, NULL) == voice;
}

Voice *voices_find(const Emitter *emitter, int output)
{
    Voice *loudest = NULL;
    for (Voice *voice = chain_from(emitter, NULL); voice; voice = next_of_emitter(voice))
        if (voice->output == output && (!loudest || voice_level(voice) > voice_level(loudest)))
            loudest = voice;
    return loudest;
}

// False while tails hold what is needed.
static bool has_memory(const Engine *engine, const Emitter *emitter, const SoundPart *note,
                       int output)
{
    return engine->voices.free &&
           paths_have_room(&engine->outputs[output].paths, channels_of(emitter, note));
}

static Voice *take(Engine *engine, Emitter *emitter, SoundPart *note, int output)
{
    Voices *voices = &engine->voices;
    Voice *voice = voices->free, **chain = chain_of(emitter, note);
    voices->free = voice->next;
    *voice = (Voice){
        .source = {sample_of(emitter, note), .begin = engine->moment,
                   .channels = channels_of(emitter, note),
                   .input = note ? MAX(recipe_of(engine, note->sound)->input, 0) : emitter->input},
        .emitter = emitter,
        .note = note,
        .fellow = *chain,
        .aimed_at = FRAME_NEVER,
        .output = output,
        .previous = voices->last,
    };
    *(voices->last ? &voices->last->next : &voices->first) = voice;
    voices->last = voice;
    voice->path = path_new(&engine->outputs[output], &voice->source, emitter->traits);
    if (voice->source.sample)
        sample_retain(voice->source.sample);
    if (!*chain) {
        voices->count++;
        voices->channels_left -= voice->source.channels;
        voices->further_notes += note && emitter->mixed_notes++;
    }
    *chain = voice;
    // A container that keeps starting notes could otherwise never come to rest.
    if (!note)
        emitter->changed_at = engine->moment;
    return voice;
}

static void recycle(Engine *engine, Voice *voice)
{
    Voices *voices = &engine->voices;
    *(voice->previous ? &voice->previous->next : &voices->first) = voice->next;
    *(voice->next ? &voice->next->previous : &voices->last) = voice->previous;
    if (voice->excitation)
        excitation_free(voice->path->output, voice->excitation);
    for (Path *path = voice->path; path; path = path->sibling)
        path_free(path);
    if (voice->source.sample)
        sample_release(voice->source.sample);
    voice->next = voices->free;
    voices->free = voice;
    voices->tails--;
}

// Makes a tail of the voice that `link` leads to.
static void release(Engine *engine, Voice **link)
{
    Voice *voice = *link;
    *link = voice->fellow;
    if (!*chain_of(voice->emitter, voice->note)) {
        engine->voices.further_notes -= voice->note && --voice->emitter->mixed_notes;
        engine->voices.count--;
        engine->voices.channels_left += voice->source.channels;
    }
    voice->emitter = NULL;
    engine->voices.tails++;
    engine->voices.is_ranked = false;
    if (voice->source.begin == engine->moment)
        recycle(engine, voice);
}

void voices_release(Engine *engine, Emitter *emitter)
{
    for (Voice *voice; (voice = chain_from(emitter, NULL));)
        release(engine, chain_of(emitter, voice->note));
}

void voices_release_note(Engine *engine, SoundPart *note)
{
    while (note->voice)
        release(engine, &note->voice);
}

void voices_give_to_note(Engine *engine, Emitter *emitter, SoundPart *note)
{
    engine->voices.is_ranked = false;
    for (Voice *voice = emitter->voice; voice; voice = voice->fellow) {
        voice->note = note;
        voice->is_parted = emitter->parted & bit_of(voice->output);
    }
    emitter->mixed_notes = emitter->voice != NULL;
    note->voice = g_steal_pointer(&emitter->voice);
}

void voices_hand_over(Engine *engine, Emitter *emitter)
{
    Sounding sounds[OUTPUTS_MAX];
    uint64_t outputs = 0;
    for (const Voice *voice = emitter->voice; voice; voice = voice->fellow) {
        sounds[voice->output] = voice->path->sound;
        outputs |= bit_of(voice->output);
    }
    voices_release(engine, emitter);
    FOR_EACH_BIT (output, outputs)
        if (has_memory(engine, emitter, NULL, output))
            voice_prepare(engine, take(engine, emitter, NULL, output), &sounds[output]);
}

bool voices_reroute(Emitter *emitter)
{
    for (Voice *voice = chain_from(emitter, NULL); voice; voice = next_of_emitter(voice))
        if (!path_suits(voice->path, emitter->traits) && !voice_reroute(voice))
            return false;
    return true;
}

static inline void follow_room(Voice *voice, const Hearing *hearing, bool is_abrupt)
{
    if (voice->excitation || hearing->room.level > 0)
        excitation_follow(voice->path->output, voice, &hearing->room, is_abrupt);
}

static void add_voices(Engine *engine, Emitter *emitter, SoundPart *note, const Hearings *hearings,
                       uint64_t outputs, bool is_abrupt)
{
    FOR_EACH_BIT (output, outputs) {
        const Sounding *sound = &hearings->each[output].sound;
        if (!has_memory(engine, emitter, note, output)) {
            emitter->changed_at = engine->moment; // so that it tries again
        } else if (is_abrupt) {
            bool is_faded = emitter->is_faded && emitter->started_at == engine->moment;
            (is_faded ? voice_prepare : voice_enter)(engine, take(engine, emitter, note, output),
                                                     sound);
            follow_room(*chain_of(emitter, note), &hearings->each[output], !is_faded);
        } else {
            voice_prepare(engine, take(engine, emitter, note, output), sound);
            follow_room(*chain_of(emitter, note), &hearings->each[output], false);
            voice_follow(engine, *chain_of(emitter, note), sound);
            emitter->changed_at = engine->moment;
        }
    }
}

void voices_follow(Engine *engine, Emitter *emitter, SoundPart *note, const Hearings *hearings)
{
    uint64_t lacking = hearings->audible;
    for (Voice **link = chain_of(emitter, note), *voice; (voice = *link);) {
        if (!(lacking & bit_of(voice->output))) {
            release(engine, link);
            continue;
        }
        lacking &= ~bit_of(voice->output);
        follow_room(voice, &hearings->each[voice->output], false);
        voice_follow(engine, voice, &hearings->each[voice->output].sound);
        link = &voice->fellow;
    }
    if (lacking)
        add_voices(engine, emitter, note, hearings, lacking, false);
}

static bool is_weaker(const Rank *a, const Rank *b)
{
    return a->priority != b->priority ? a->priority < b->priority : a->level < b->level;
}

DEFINE_HEAP(rank, Rank, is_weaker)

static Rank rank_of(const Engine *engine, const Voice *first)
{
    Rank rank = {first->emitter->traits->priority, 0, first->emitter, first->note};
    for (const Voice *voice = first; voice; voice = voice->fellow) {
        float edge = voice->source.begin == engine->moment ? 1 : HYSTERESIS;
        rank.level = MAX(rank.level, voice_level(voice) * edge);
    }
    return rank;
}

static void rank_voices(Engine *engine)
{
    Voices *voices = &engine->voices;
    int count = 0;
    for (const Voice *voice = voices->first; voice; voice = voice->next)
        if (voice->emitter && *chain_of(voice->emitter, voice->note) == voice)
            rank_push(voices->ranks, count++, rank_of(engine, voice));
    voices->is_ranked = true;
    engine_charge(engine, count / 8);
}

void voices_note_crowded_out(Voices *voices, Emitter *emitter, bool is_crowded_out)
{
    voices->crowded_out += is_crowded_out - emitter->is_crowded_out;
    emitter->is_crowded_out = is_crowded_out;
}

static void crowd_out(Engine *engine, const Rank *rank)
{
    Emitter *loser = rank->emitter;
    if (rank->note) {
        voices_release_note(engine, rank->note);
        loser->changed_at = engine->moment; // so that it tries again
    } else {
        voices_release(engine, loser);
    }
    voices_note_crowded_out(&engine->voices, loser, !emitter_is_mixed(loser));
    emitters_notice(engine, loser);
}

void engine_limit_voices(Engine *engine, int limit)
{
    engine->voices.limit = CLAMP(limit, 1, engine->config.voices);
}

VoiceCounts engine_voice_counts(const Engine *engine)
{
    return engine->voices.shown;
}

void voices_shed(Engine *engine)
{
    Voices *voices = &engine->voices;
    int limit = voices->limit;
    if (voices->count > limit)
        rank_voices(engine);
    while (voices->count > limit) {
        crowd_out(engine, &voices->ranks[0]);
        rank_replace_top(voices->ranks, voices->count, voices->ranks[voices->count]);
    }
    // What the scene's own `voices` would crowd out too is not shed.
    int shed = MIN(voices->count + voices->crowded_out, engine->config.voices) - limit;
    voices->shown = (VoiceCounts){voices->count, MAX(shed, 0)};
}

// Takes the weakest voices until the challenger fits, or none if that would take a stronger one.
static bool steal(Engine *engine, const Rank *challenger, int channels)
{
    Voices *voices = &engine->voices;
    Rank losers[SAMPLE_CHANNELS_MAX];
    int lost = 0, ranked = voices->count, left = voices->channels_left;
    while ((!lost || left < channels) && ranked && is_weaker(&voices->ranks[0], challenger)) {
        losers[lost++] = voices->ranks[0];
        left += channels_of(voices->ranks[0].emitter, voices->ranks[0].note);
        ranked--;
        rank_replace_top(voices->ranks, ranked, voices->ranks[ranked]);
    }
    bool wins = lost && left >= channels;
    for (int i = 0; i < lost; i++) {
        if (wins)
            crowd_out(engine, &losers[i]);
        else
            rank_push(voices->ranks, ranked++, losers[i]);
    }
    return wins;
}

bool voices_would_admit(Engine *engine, const Emitter *emitter, float level)
{
    if (voices_have_place(engine, emitter, NULL))
        return true;
    if (!engine->voices.is_ranked)
        rank_voices(engine);
    return is_weaker(&engine->voices.ranks[0], &(Rank){emitter->traits->priority, level});
}

void voices_contend(Engine *engine, Emitter *emitter, SoundPart *note, const Hearings *hearings,
                    bool is_abrupt)
{
    Voices *voices = &engine->voices;
    if (!has_memory(engine, emitter, note, hearings->loudest))
        return;
    Rank rank = {emitter->traits->priority, hearings->each[hearings->loudest].sound.level, emitter,
                 note};
    if (!voices_have_place(engine, emitter, note)) {
        if (!voices->is_ranked)
            rank_voices(engine);
        if (!steal(engine, &rank, channels_of(emitter, note)))
            return;
        voices->is_ranked = true;
    }
    add_voices(engine, emitter, note, hearings, hearings->audible, is_abrupt);
    if (voices->is_ranked)
        rank_push(voices->ranks, voices->count - 1, rank);
}

// Thousands of short sounds a second would otherwise each mix two segments of nothing.
static bool is_spent(const Engine *engine, const Voice *voice)
{
    return source_is_spent(engine, &voice->source) && !path_rings(voice->path) &&
           !voice->path->sibling && !voice->excitation;
}

void voices_tick_tails(Engine *engine)
{
    for (Voice *voice = engine->voices.first, *next; voice && engine->voices.tails; voice = next) {
        next = voice->next;
        // A voice that lost its emitter during this very tick has had its aim for the segment.
        if (voice->emitter || voice->aimed_at == engine->moment)
            continue;
        if (voice->tail_ticks++ == FADE_TICKS || is_spent(engine, voice))
            recycle(engine, voice);
        else
            voice_fade(engine, voice);
    }
}
