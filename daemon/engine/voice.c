#include "daemon/engine/voice.h"

#include "daemon/engine/state.h"

static void start(Engine *engine, Voice *voice, const Sounding *sound, bool is_abrupt)
{
    source_start(engine, &voice->source, voice_playhead(voice), is_abrupt);
    voice->path->sound = *sound;
    bool is_ready = source_is_ready(engine, &voice->source, true);
    path_start(voice->path, voice->emitter->traits, is_abrupt && is_ready ? sound->gain : 0);
}

void voice_enter(Engine *engine, Voice *voice, const Sounding *sound)
{
    start(engine, voice, sound, true);
}

void voice_prepare(Engine *engine, Voice *voice, const Sounding *sound)
{
    start(engine, voice, sound, false);
}

static void fade_paths(Path **link)
{
    for (Path *path; (path = *link);) {
        if (path->fading_ticks++ < FADE_TICKS) {
            path_aim(path, NULL, 0);
            link = &path->sibling;
        } else {
            *link = path->sibling;
            path_free(path);
        }
    }
}

void voice_follow(Engine *engine, Voice *voice, const Sounding *sound)
{
    const EmitterTraits *traits = voice->emitter->traits;
    Path *path = voice->path;
    source_follow(engine, &voice->source, voice_playhead(voice));
    voice->aimed_at = engine->moment;
    path->sound = *sound;
    path_aim(path, traits, source_is_ready(engine, &voice->source, true) ? sound->gain : 0);
    if (path->sibling)
        fade_paths(&path->sibling);
}

void voice_fade(Engine *engine, Voice *voice)
{
    Source *source = &voice->source;
    playhead_advance(&source->playhead, source->sample, engine->moment, engine->segment);
    source_is_ready(engine, source, false);
    path_aim(voice->path, NULL, 0);
    fade_paths(&voice->path->sibling);
}

bool voice_reroute(Voice *voice)
{
    Path *old = voice->path, *earlier = old;
    Output *output = old->output;
    Sounding sound = old->sound;
    if (old->is_unheard) {
        earlier = old->sibling;
        path_free(old);
    } else if (!paths_have_room(&output->paths, voice->source.channels)) {
        return false;
    }
    voice->path = path_new(output, &voice->source, voice->emitter->traits);
    voice->path->sibling = earlier;
    voice->path->sound = sound;
    path_start(voice->path, voice->emitter->traits, 0);
    return true;
}
