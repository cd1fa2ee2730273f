// A voice: an emitter being mixed for one output. It is one source, and the paths that carry that
// to the buses.
#pragma once

#include "daemon/engine/emitter.h"
#include "daemon/engine/mixing/path.h"

// The de-click takes two segments.
enum { FADE_TICKS = 2 };

typedef struct Excitation Excitation;

struct Voice {
    alignas(CACHE_LINE) Source source;
    Voice *next;            // among those in use, or the free
    Emitter *emitter;       // NULL for a tail
    SoundPart *note;        // which of the emitter's it plays, if that has a performance
    Path *path;             // the present one; its siblings are earlier ones, fading out
    Voice *fellow;          // the next of the same emitter, or note, for another output
    Excitation *excitation; // NULL unless it stirs the rooms
    Frame aimed_at;
    uint8_t output, tail_ticks;
    bool is_parted; // Doppler has taken it from its note, and it keeps its own place
    Voice *previous;
};

// Starts the voice on this very frame.
void voice_enter(Engine *engine, Voice *voice, const Sounding *sound);
// Starts the voice silent, for voice_follow() to fade in.
void voice_prepare(Engine *engine, Voice *voice, const Sounding *sound);
// Begins a segment at its emitter's place.
void voice_follow(Engine *engine, Voice *voice, const Sounding *sound);
// Begins a segment of a tail.
void voice_fade(Engine *engine, Voice *voice);
// Crossfades to a path that suits its emitter's traits as they now are. False if none is free.
bool voice_reroute(Voice *voice);

// The playhead that it follows.
static inline const Playhead *voice_playhead(const Voice *voice)
{
    if (!voice->note)
        return emitter_playhead(voice->emitter, voice->output);
    return voice->is_parted ? &voice->source.playhead : &voice->note->playhead;
}

// Begins a segment that sounds as the last one did, unless hear_place() `has_moved` it.
static inline void voice_keep_time(Voice *voice, Frame now, bool has_moved)
{
    voice->source.playhead = *voice_playhead(voice);
    voice->aimed_at = now;
    if (has_moved)
        path_aim(voice->path, voice->emitter->traits, voice->path->sound.gain);
}

static inline float voice_level(const Voice *voice)
{
    return voice->path->sound.level;
}
