// What a benchmark plays: the same sounds, places and movements for earfield and for the peer.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    RATE = 48000,
    UPDATE_FRAMES = RATE / 60,
    LOOP_COUNT = 64,
    GUESTS_MAX = 15,
    RANGE_METRES = 25,
    RINGS = 96
};

typedef struct Server Server;

// Fields left at zero mean the plainest case: still mono loops at pitch 0, to stereo, by cubic.
typedef struct {
    const char *name;
    int voices, period;
    int emitters; // if there are more than the voices, which are then the ones in range
    int guests;   // listeners besides the first, each with an output of its own
    const char *layout;
    const char *files; // the name that its sounds share, before their numbers
    float pitch, pitch_spread;
    bool is_sinc, is_filtered;
    bool sources_move, listener_moves;
    bool is_level; // its voices keep within a metre of the listener's height, as on one storey

    // For earfield alone.
    bool is_by_osc;                          // decoding and dispatch are counted too
    bool far_ones_travel;                    // along the paths ring0 and so on
    const char *properties;                  // more lines for each emitter
    void (*furnish)(GString *scene);         // more sections
    void (*act)(Server *server, int update); // more messages, 60 times a second
} Workload;

typedef struct {
    int loop, offset; // the latter in frames
    float pitch;
} Playing;

typedef struct {
    float position[3], forward[3];
} Pose;

static inline int workload_emitters(const Workload *workload)
{
    return MAX(workload->emitters, workload->voices);
}

Playing workload_playing(const Workload *workload, int index);
void workload_place(const Workload *workload, int index, int update, float position[3]);
Pose workload_pose(const Workload *workload, int listener, int update);
