#include <stdlib.h>

#include "daemon/base/heap.h"
#include "daemon/base/memory.h"
#include "daemon/engine/state.h"

// A newcomer must be this much louder to take a voice, or two near equals would take turns.
static const float HYSTERESIS = 1.41F;

// The de-click takes two segments.
enum { TAIL_TICKS = 2 };

enum { SPARE_STRANDS = 4 * SAMPLE_CHANNELS_MAX };

bool voices_init(Voices *voices, const EngineConfig *config)
{
    // Each voice may have a tail. Some strands are for tails alone, so that a steal need not wait.
    int count = 2 * config->voices + 16, channels = 2 * count + SPARE_STRANDS;
    int strands = channels + SPARE_STRANDS;
    size_t size = sizeof(Strand) + (panner_channels(config->panner) + 1) * sizeof(Spline);
    size = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    *voices = (Voices){
        .all = memory_resident(count, sizeof(Voice)),
        .strand_memory = memory_resident(strands, size),
        .binaurals = memory_resident(config->hrtf ? strands : 0, sizeof(Binaural)),
        .free_strand_count = strands,
        .channels_left = channels,
        .limit = config->voices,
        .ranks = memory_resident(config->voices, sizeof(Rank)),
    };
    if (!voices->all || !voices->strand_memory || !voices->binaurals || !voices->ranks)
        return false;
    for (int i = count - 1; i >= 0; i--) {
        voices->all[i].next = voices->free;
        voices->free = &voices->all[i];
    }
    for (int i = strands - 1; i >= 0; i--) {
        Strand *strand = (Strand *)(voices->strand_memory + i * size);
        strand->next = voices->free_strands;
        strand->binaural = config->hrtf ? &voices->binaurals[i] : NULL;
        voices->free_strands = strand;
    }
    return true;
}

void voices_clear(Voices *voices)
{
    free(voices->all);
    free(voices->strand_memory);
    free(voices->binaurals);
    free(voices->ranks);
}

static int channels_of(const Emitter *emitter)
{
    return emitter->sample ? emitter->sample->channels : 1;
}

bool voices_have_place(const Engine *engine, const Emitter *emitter)
{
    return engine->voices.count < engine->voices.limit &&
           engine->voices.channels_left >= channels_of(emitter);
}

// False while tails hold what is needed.
static bool has_memory(const Voices *voices, const Emitter *emitter)
{
    return voices->free && voices->free_strand_count >= channels_of(emitter);
}

static void take(Engine *engine, Emitter *emitter, float level)
{
    Voices *voices = &engine->voices;
    Bus *bus = &engine->buses.all[emitter->traits->bus];
    Voice *voice = voices->free;
    voices->free = voice->next;
    *voice = (Voice){
        .emitter = emitter,
        .sample = emitter->sample,
        .begin = engine->moment,
        .sound.level = level,
        .priority = emitter->traits->priority,
        .channels = channels_of(emitter),
        .input = emitter->input,
        .bus = emitter->traits->bus,
        .previous = bus->last,
    };
    *(bus->last ? &bus->last->next : &bus->first) = voice;
    bus->last = voice;
    for (int i = 0; i < voice->channels; i++) {
        Strand *strand = voices->free_strands;
        voices->free_strands = strand->next;
        strand->next = voice->strands;
        voice->strands = strand;
    }
    voices->free_strand_count -= voice->channels;
    if (voice->sample)
        sample_retain(voice->sample);
    emitter->voice = voice;
    emitter->changed_at = engine->moment;
    voices->count++;
    voices->channels_left -= voice->channels;
}

static void recycle(Engine *engine, Voice *voice)
{
    Voices *voices = &engine->voices;
    Bus *bus = &engine->buses.all[voice->bus];
    *(voice->previous ? &voice->previous->next : &bus->first) = voice->next;
    *(voice->next ? &voice->next->previous : &bus->last) = voice->previous;
    while (voice->strands) {
        Strand *strand = voice->strands;
        voice->strands = strand->next;
        strand->next = voices->free_strands;
        voices->free_strands = strand;
    }
    voices->free_strand_count += voice->channels;
    if (voice->sample)
        sample_release(voice->sample);
    voice->next = voices->free;
    voices->free = voice;
    voices->tails--;
}

void voices_release(Engine *engine, Emitter *emitter)
{
    Voice *voice = emitter->voice;
    if (!voice)
        return;
    emitter->voice = NULL;
    voice->emitter = NULL;
    engine->voices.count--;
    engine->voices.channels_left += voice->channels;
    engine->voices.tails++;
    engine->voices.is_ranked = false;
    if (voice->begin == engine->moment)
        recycle(engine, voice);
}

void voices_hand_over(Engine *engine, Emitter *emitter)
{
    if (!emitter->voice)
        return;
    Sounding sound = emitter->voice->sound;
    voices_release(engine, emitter);
    if (has_memory(&engine->voices, emitter)) {
        take(engine, emitter, sound.level);
        voice_prepare(engine, emitter->voice, &sound);
    }
}

static bool is_weaker(const Rank *a, const Rank *b)
{
    return a->priority != b->priority ? a->priority < b->priority : a->level < b->level;
}

DEFINE_HEAP(rank, Rank, is_weaker)

static void rank_voices(Engine *engine)
{
    Voices *voices = &engine->voices;
    int count = 0;
    for (int bus = 0; bus < engine->buses.count; bus++) {
        for (Voice *voice = engine->buses.all[bus].first; voice; voice = voice->next) {
            float edge = voice->begin == engine->moment ? 1 : HYSTERESIS;
            if (voice->emitter)
                rank_push(voices->ranks, count++,
                          (Rank){voice->priority, voice->sound.level * edge, voice});
        }
    }
    voices->is_ranked = true;
    engine_charge(engine, count / 8);
}

void voices_note_crowded_out(Voices *voices, Emitter *emitter, bool is_crowded_out)
{
    voices->crowded_out += is_crowded_out - emitter->is_crowded_out;
    emitter->is_crowded_out = is_crowded_out;
}

static void crowd_out(Engine *engine, Emitter *loser)
{
    voices_release(engine, loser);
    voices_note_crowded_out(&engine->voices, loser, true);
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
        crowd_out(engine, voices->ranks[0].voice->emitter);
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
        left += voices->ranks[0].voice->channels;
        ranked--;
        rank_replace_top(voices->ranks, ranked, voices->ranks[ranked]);
    }
    bool wins = lost && left >= channels;
    for (int i = 0; i < lost; i++) {
        if (wins)
            crowd_out(engine, losers[i].voice->emitter);
        else
            rank_push(voices->ranks, ranked++, losers[i]);
    }
    return wins;
}

bool voices_contend(Engine *engine, Emitter *emitter, float level)
{
    Voices *voices = &engine->voices;
    if (!has_memory(voices, emitter))
        return false;
    Rank rank = {emitter->traits->priority, level, NULL};
    if (!voices_have_place(engine, emitter)) {
        if (!voices->is_ranked)
            rank_voices(engine);
        if (!steal(engine, &rank, channels_of(emitter)))
            return false;
        voices->is_ranked = true;
    }
    take(engine, emitter, level);
    rank.voice = emitter->voice;
    if (voices->is_ranked)
        rank_push(voices->ranks, voices->count - 1, rank);
    return true;
}

// Thousands of short sounds a second would otherwise each mix two segments of nothing.
static bool is_spent(const Engine *engine, const Voice *voice)
{
    Frame index;
    playhead_stride(&voice->playhead, engine->moment, &index);
    return voice->sample && !voice->playhead.is_looping && !voice->is_binaural &&
           index > voice->sample->frames + RESAMPLE_REACH_MAX &&
           lowpass_is_open(&voice->strands->lowpass);
}

void voices_tick_tails(Engine *engine)
{
    for (int bus = 0; bus < engine->buses.count && engine->voices.tails; bus++) {
        for (Voice *voice = engine->buses.all[bus].first, *next; voice; voice = next) {
            next = voice->next;
            // A voice that lost its emitter during this very tick has had its aim for the segment.
            if (voice->emitter || voice->aimed_at == engine->moment)
                continue;
            if (voice->tail_ticks++ == TAIL_TICKS || is_spent(engine, voice))
                recycle(engine, voice);
            else
                voice_fade(engine, voice);
        }
    }
}
