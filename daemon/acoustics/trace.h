// What the tracer is given, and what it finds.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "daemon/base/bands.h"
#include "daemon/base/basis.h"

enum {
    TRACER_FRAME_RATE = 60,
    GEOMETRIES_MAX = 16384,
    SENT_TRIANGLES_MAX = 1 << 18, // that messages have added, in all
    DETECTORS_MAX = 64,
    TRACES_MAX = 256,
    TRACE_NAME_SIZE = 128, // longer names are cut short in results
    PASSAGES_PER_FRAME = 48,
    LOUD_PASSAGES = 32, // of those
    OCCLUSION_OPEN_HZ = 20000,
};

typedef struct {
    int total_trace_results, traces_per_frame; // each held to 1..TRACES_MAX
    double horizontal_trace_length, vertical_trace_length;
    double min_hit_distance, backtrack_offset;
    const char *channel; // NULL is "visibility"
    Vec3 start_offset;   // does not turn with the listener
    double angle_offset;
    bool follow_rotation;
} TracerSettings;

typedef struct {
    const char *channel; // NULL is "visibility"; every channel blocks sound
    bool enabled;
    double db, lowpass; // of a sound heard through it
    Vec3 position;
    double yaw, pitch, roll; // about the mesh's origin
    const char *material;    // of faces that match none; or NULL
    bool has_own_loss;       // `db` and `lowpass` beat a built-in material's transmission
} GeometrySettings;

typedef struct {
    const char *const *match; // substrings of object or material names, ending with NULL
    double low, high;         // the counts of matching traces that give 0 and 1
} Detector;

typedef struct {
    uint32_t slot, generation; // a slot is a small number, and appears once in a job
    Vec3 position;
    float size; // a radius
    float level;
} TraceSource;

typedef struct {
    Vec3 listener;
    Basis facing;
    const TraceSource *sources;
    size_t source_count;
    int listener_number; // below LISTENERS_MAX
} TraceJob;

typedef struct {
    Vec3 start, end; // it ends at what it hit
    bool hit;
    char object[TRACE_NAME_SIZE];
} TraceRay;

typedef struct {
    TraceRay horizontal;
    bool went_up; // the horizontal ray hit, at min_hit_distance or more
    TraceRay upward;
    uint64_t detectors; // a bit for each that matched either hit
} Trace;

// What the walls on a straight line let through.
typedef struct {
    float power[BANDS];
    float lowpass; // the lowest of theirs, which `power` does not count
    int walls;
} Occlusion;

// How a sound reaches a listener.
typedef struct {
    Occlusion through;
    float round[BANDS]; // the power that edges and gaps leave on the way round; zeros if there is
                        // none
    float straight, extra;   // the distance, and how much longer the way round is
    Vec3 arrival, departure; // the directions of its end legs, from the listener and from the sound
    bool has_switched;       // a small move has led to another way round, or through other walls
    uint64_t stamp;          // higher for one that was asked for later
} Passage;

typedef struct {
    uint32_t slot, generation;
    Passage passage;
} SourcePassage;

typedef struct {
    float indooriness;
    float detectors[DETECTORS_MAX];
    int detector_count;
    const Trace *traces;
    int trace_count;
    const SourcePassage *passages; // all that have changed since the last report collected
    size_t passage_count;
} TraceReport;

typedef struct {
    Vec3 from, to;
    int geometry;
} OutlineSegment;
