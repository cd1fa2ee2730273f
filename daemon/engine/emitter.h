// One emitter's life: start, pause, seek, stop and end. Each acts at the engine's moment.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/engine/motion.h"
#include "daemon/engine/parts/performance.h"
#include "daemon/engine/playhead.h"
#include "daemon/model/room.h"
#include "daemon/model/shade.h"
#include "daemon/model/traits.h"

typedef enum { LIFE_ENDED, LIFE_LOADING, LIFE_PLAYING } Life;

// What each tick reads comes first.
typedef struct Emitter {
    alignas(CACHE_LINE) const EmitterTraits *traits;
    Sample *sample;
    Voice *voice;             // the first of its voices, one for each output that mixes it
    Performance *performance; // in place of those two, if it plays more than one file
    Frame ends_at;            // after a stop, else FRAME_NEVER
    Frame glides_end;         // from then on, `settled` holds each glide's value
    Frame heard_at;           // the last tick at which it was heard anew
    Frame placed_at;          // the last command for its place or facing
    Frame changed_at;         // the last of any other, new voice, or change of `shared_gain`
    float shared_gain;        // shared_gain_of(), as of `heard_at`
    float settled[EMITTER_GLIDES];
    float random_gain, random_pitch;
    float pitch, pitch_ratio; // the last pair worked out
    float open_level;         // its level with nothing in the way, where loudest, when last heard
    Playhead playhead;
    Shades *shades;  // NULL unless it is traced
    uint64_t parted; // a bit for each output whose own playhead Doppler has parted from that
    Life life;
    bool is_paused, is_away, is_starting, is_releasing, is_recurring, is_crowded_out;
    bool is_setting_out; // it has begun, and has yet to be heard
    bool is_faded;       // see Start
    uint8_t input, reason;
    bool parts_need_no_care; // its performance is asleep and endless, so a visit need not read it
    uint16_t mixed_notes;    // of its performance
    Motion motion;

    Frame started_at, stopped_at; // the latter is FRAME_NEVER until a stop
    float forward[3];
    int32_t waiting_index; // or NO_SLOT
    uint32_t run, counted_sound;
    float start_share;
    double start_offset;
    Playhead *own_playheads; // one for each output, if there are several
    LentResponse *responses;
    uint64_t
        near_outputs; // with rooms, a bit for each that has it in range and has yet to hear it out
    struct {
        struct Instances *of; // its sound's; NULL once it has been stopped
        struct Emitter *elder, *younger;
        uint32_t most; // while it waits to be judged
    } instance;
    Performance *spent; // one that has ended, and has yet to go back
    Glide glides[EMITTER_GLIDES];
} Emitter;

void emitter_clear(Engine *engine, Emitter *emitter);
void emitter_face(Emitter *emitter, Vec3 forward);
void emitter_set_traits(Engine *engine, Emitter *emitter, const EmitterTraits *traits);
void emitter_glide(Engine *engine, Emitter *emitter, GlideTarget target, Move move);
// The same as of an earlier time, for a glide that cannot change when it must be looked at.
void emitter_start_glide(Emitter *emitter, GlideTarget target, Frame time, Move move);
void emitter_start(Engine *engine, Emitter *emitter, const Start *start);
void emitter_loaded(Engine *engine, Emitter *emitter, const Sample *sample, bool has_failed);
// Sets one going that has waited for its file.
void emitter_begin(Engine *engine, Emitter *emitter);
void emitter_rewind(Engine *engine, Emitter *emitter);
void emitter_stop(Engine *engine, Emitter *emitter, Frame frames, EndReason reason);
void emitter_pause(Engine *engine, Emitter *emitter, bool is_paused);
// Ends a pause in step with the last emitter that was `is_first`, though that was periods ago.
void emitter_go(Engine *engine, Emitter *emitter, bool is_first);
// Follows that, once its speed is known. False if it has ended meanwhile.
bool emitter_make_up_time(Engine *engine, Emitter *emitter);
void emitter_seek(Engine *engine, Emitter *emitter, double seconds);
void emitter_resume(Engine *engine, Emitter *emitter, const Progress *progress);

// Ends the emitter if its time is up, and says whether it has. `head` is its playhead as of now.
bool emitter_expire(Engine *engine, Emitter *emitter, const Playhead *head);
// The same, between ticks.
bool emitter_has_ended(Engine *engine, Emitter *emitter);
// The engine's moment, or the one at which the emitter was paused.
Frame emitter_now(const Engine *engine, const Emitter *emitter);
Playhead emitter_playhead_now(const Engine *engine, const Emitter *emitter);

// The playhead that an output follows.
static inline const Playhead *emitter_playhead(const Emitter *emitter, int output)
{
    return emitter->parted & bit_of(output) ? &emitter->own_playheads[output] : &emitter->playhead;
}

// Runs a block for its playhead, and for each that has parted from it.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_PLAYHEAD(head, emitter) \
    for (Playhead *head = &(emitter)->playhead; head; head = emitter_next_playhead(emitter, head))
// NOLINTEND(bugprone-macro-parentheses)

static inline Playhead *emitter_next_playhead(const Emitter *emitter, const Playhead *head)
{
    uint64_t rest = emitter->parted;
    if (head != &emitter->playhead)
        rest &= ~UINT64_C(1) << (head - emitter->own_playheads);
    return rest ? &emitter->own_playheads[__builtin_ctzll(rest)] : NULL;
}

static inline bool emitter_is_running(const Emitter *emitter)
{
    return emitter->life == LIFE_PLAYING && !emitter->is_paused;
}

static inline bool emitter_has_an_end(const Emitter *emitter)
{
    return emitter->ends_at != FRAME_NEVER ||
           (emitter->sample ? !emitter->playhead.is_looping
                            : emitter->performance && !emitter->parts_need_no_care &&
                                  emitter->performance->has_end);
}

static inline bool emitter_is_mixed(const Emitter *emitter)
{
    return emitter->voice || emitter->mixed_notes;
}
