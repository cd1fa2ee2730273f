#include "daemon/engine/voice.h"

#include "daemon/dsp/kernels/vector.h"
#include "daemon/engine/state.h"

static const double ONSET_SECONDS = 0.005;

// A stream must be this many segments ahead, so that a voice can fade out before it runs dry.
enum { STREAM_LEAD = 3 };

static void pan(const Engine *engine, Voice *voice, int channel, float *gains)
{
    const Panner *panner = engine->config.panner;
    if (!voice->is_placed)
        panner_bed(panner, voice->bed, channel, voice->channels, &engine->view.listener.bearing,
                   gains);
    else if (voice->channels == 1)
        panner_follow(panner, &voice->sound.aim, &voice->pan_hint, gains);
    else
        panner_source(panner, &voice->sound.aim, channel, voice->channels, gains);
    if (voice->emitter && voice->emitter->traits->has_speakers)
        panner_restrict(panner, &voice->emitter->traits->speakers, gains);
}

// The master's gain is left out of the send, and applied to the reverb's return instead, so that
// turning it down takes the tails with it.
static float send_of(Engine *engine, const Voice *voice, int channel, float level)
{
    if (voice->sound.send <= 0 || level <= 0)
        return 0;
    float share = voice->bed == BED_AMBIX ? channel == 0 : bed_mono_share(channel, voice->channels);
    return level * voice->sound.send * share / bus_gain(engine, &engine->buses.all[BUS_MASTER]);
}

static void aim_ears(const Engine *engine, const Voice *voice, Binaural *ears, int channel,
                     bool is_first)
{
    const Aim *aim = &voice->sound.aim;
    if (voice->is_placed)
        (is_first ? binaural_reset : binaural_aim)(ears, engine->config.hrtf, aim->direction,
                                                   aim->spread);
    else
        (is_first ? binaural_reset_bed : binaural_aim_bed)(ears, engine->config.hrtf, voice->bed,
                                                           channel, voice->channels,
                                                           &engine->view.listener.bearing);
}

static inline void aim_strands(Engine *engine, Voice *voice, float level, bool is_first)
{
    int outputs = engine->channels, channel = 0;
    for (Strand *strand = voice->strands; strand; strand = strand->next, channel++) {
        float gains[SPEAKERS_MAX];
        pan(engine, voice, channel, gains);
        // The analyser cannot tell that the stereo law is used only with two outputs.
        for (int output = 0; output < outputs; output++)
            spline_aim(&strand->gains[output], gains[output] * level); // NOLINT(*Undefined*)
        spline_aim(&strand->gains[outputs], send_of(engine, voice, channel, level));
        if (is_first) {
            for (int output = 0; output <= outputs; output++)
                strand->gains[output] = spline_holding(strand->gains[output].future);
            lowpass_reset(&strand->lowpass, voice->sound.cutoff, engine->config.rate);
        } else if (voice->sound.cutoff < LOWPASS_OPEN_HZ || !lowpass_is_open(&strand->lowpass)) {
            lowpass_aim(&strand->lowpass, voice->sound.cutoff, engine->config.rate);
        }
        if (voice->is_binaural)
            aim_ears(engine, voice, strand->binaural, channel, is_first);
    }
}

static inline void choose_interpolator(const Engine *engine, Voice *voice)
{
    const Playhead *head = &voice->playhead;
    int32_t fastest = MAX(head->stride.step, head->next_step);
    bool is_plain =
        head->stride.step == UNIT_STEP && head->next_step == UNIT_STEP && !head->stride.fraction;
    voice->interpolator = is_plain ? NULL : resampler_choose(engine->resampler, fastest);
}

static bool has_stream_arrived(Engine *engine, Voice *voice)
{
    const Playhead *head = &voice->playhead;
    float speed = (float)MAX(head->stride.step, head->next_step) / UNIT_STEP;
    int count = (int)(speed * STREAM_LEAD * engine->segment) + 2 * RESAMPLE_REACH_MAX;
    return sample_expect(voice->sample, head->is_looping, head->index - RESAMPLE_REACH_MAX, count,
                         speed, engine->config.streams);
}

// The voice's level, or 0 while its stream has run dry. It keeps its place in time meanwhile.
static inline float level_allowed(Engine *engine, Voice *voice, float level)
{
    if (!voice->sample || !voice->sample->is_streamed)
        return level;
    bool is_starved = !has_stream_arrived(engine, voice);
    engine->voices.starved += is_starved && !voice->is_starved && voice->begin < engine->moment;
    voice->is_starved = is_starved;
    return is_starved ? 0 : level;
}

// From a voice's second block on, the mixer prefetches for it.
TEMPLATE void prefetch_first_block(const Voice *voice)
{
    const Playhead *head = &voice->playhead;
    for (int channel = 0; voice->sample && channel < voice->channels; channel++) {
        const float *first = sample_hint(voice->sample, channel, head->is_looping, head->index);
        for (int i = 0; i <= BLOCK_MAX; i += LINE_FLOATS)
            prefetch(first, i);
    }
}

static void start(Engine *engine, Voice *voice, const Sounding *sound, float level)
{
    const EmitterTraits *traits = voice->emitter->traits;
    voice->playhead = voice->emitter->playhead;
    prefetch_first_block(voice);
    voice->sound = *sound;
    voice->is_placed = traits->is_placed;
    voice->bed = traits->is_ambix && voice->channels == 4 ? BED_AMBIX
                 : traits->is_ambience                    ? BED_SURROUNDING
                                                          : BED_DIRECT;
    voice->is_binaural = engine->config.hrtf &&
                         (voice->is_placed || panner_bed_is_binaural(engine->config.panner,
                                                                     voice->bed, voice->channels));
    choose_interpolator(engine, voice);
    aim_strands(engine, voice, level_allowed(engine, voice, level), true);
}

void voice_enter(Engine *engine, Voice *voice, const Sounding *sound)
{
    start(engine, voice, sound, sound->level);
    // A sound's own beginning needs no help, and a fade would dull its attack.
    bool is_at_beginning = voice->sample && voice->playhead.index == 0;
    voice->onset_end =
        voice->begin + (is_at_beginning ? 0 : (Frame)(ONSET_SECONDS * engine->config.rate));
}

void voice_prepare(Engine *engine, Voice *voice, const Sounding *sound)
{
    start(engine, voice, sound, 0);
}

void voice_follow(Engine *engine, Voice *voice, const Sounding *sound)
{
    const Playhead *head = &voice->emitter->playhead;
    bool is_same_speed = head->stride.step == voice->playhead.stride.step &&
                         head->next_step == voice->playhead.next_step;
    voice_keep_time(voice, engine->moment);
    voice->sound = *sound;
    voice->priority = voice->emitter->traits->priority;
    if (!is_same_speed)
        choose_interpolator(engine, voice);
    aim_strands(engine, voice, level_allowed(engine, voice, sound->level), false);
}

void voice_fade(Engine *engine, Voice *voice)
{
    playhead_advance(&voice->playhead, voice->sample, engine->moment, engine->segment);
    if (voice->sample && voice->sample->is_streamed)
        has_stream_arrived(engine, voice);
    aim_strands(engine, voice, 0, false);
}
