// Hears the level: how far indoors the listener is, what is around, and what stands between the
// listener and each sound.
//
// One thread calls these functions. The rays run on the tracer's own thread after tracer_start(),
// and until then in the caller's, which makes an offline render repeatable. Positions and lengths
// are finite, and in the world's axes and units. Angles are degrees.
#pragma once

#include <stdint.h>

#include "daemon/acoustics/mesh.h"

enum {
    TRACER_FRAME_RATE = 60,
    GEOMETRIES_MAX = 1024,
    DETECTORS_MAX = 64,
    TRACES_MAX = 256,
    TRACE_NAME_SIZE = 128, // longer names are cut short in results
    OCCLUSIONS_PER_FRAME = 64,
    OCCLUSION_OPEN_HZ = 20000,
};

typedef struct Tracer Tracer;

Tracer *tracer_new(const Space *space);
// False if no thread could be made. The tracer then goes on working in the caller's.
bool tracer_start(Tracer *tracer);
void tracer_free(Tracer *tracer);

// Settings. Each applies from the next job. Strings are copied, and their ASCII case is ignored.

typedef struct {
    int total_trace_results, traces_per_frame; // each held to 1..TRACES_MAX
    double horizontal_trace_length, vertical_trace_length;
    double min_hit_distance, backtrack_offset;
    const char *channel; // NULL is "visibility"
    Vec3 start_offset;   // does not turn with the listener
    double angle_offset;
    bool follow_rotation;
} TracerSettings;

TracerSettings tracer_defaults(const Space *space);
void tracer_configure(Tracer *tracer, const TracerSettings *settings);

typedef struct {
    const char *channel; // NULL is "visibility"; every channel blocks sound
    bool enabled;
    double db, lowpass; // of a sound heard through it
    Vec3 position;
    // About the mesh's origin: yaw turns its front to the right, then pitch lifts its front, then
    // roll lowers its right side.
    double yaw, pitch, roll;
} GeometrySettings;

// Takes the mesh. Returns a number below GEOMETRIES_MAX, or -1 if that many exist.
int tracer_add_geometry(Tracer *tracer, Mesh *mesh, const GeometrySettings *settings);
// Costs the same for any size of mesh, and never waits.
void tracer_set_geometry(Tracer *tracer, int geometry, const GeometrySettings *settings);
// Waits for the rays in flight. The number may be given out again.
void tracer_remove_geometry(Tracer *tracer, int geometry);

typedef struct {
    const char *const *match; // substrings of object or material names, ending with NULL
    double low, high;         // the counts of matching traces that give 0 and 1
} Detector;

// Replaces all of them, at most DETECTORS_MAX. Waits for the rays in flight, and drops a report
// that has not been collected.
void tracer_set_detectors(Tracer *tracer, const Detector *detectors, int count);

// Each frame.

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

typedef struct {
    float gain, lowpass;
} Occlusion;

typedef struct {
    uint32_t slot, generation;
    float gain, lowpass;
} SourceOcclusion;

typedef struct {
    float indooriness;
    float detectors[DETECTORS_MAX];
    int detector_count;
    const Trace *traces;
    int trace_count;
    const SourceOcclusion *occlusions; // all that were measured since the last one collected
    size_t occlusion_count;
} TraceReport;

// Call once a frame. The job is copied. If one is still waiting, this one takes its place.
void tracer_submit(Tracer *tracer, const TraceJob *job);
// NULL if there is no new report. A report stays valid until another is returned.
const TraceReport *tracer_collect(Tracer *tracer);

// At once, in the caller's thread.

Occlusion tracer_occlusion_now(const Tracer *tracer, Vec3 listener, Vec3 position, float size);

typedef struct {
    Vec3 from, to;
    int geometry;
} OutlineSegment;

// Where the level plane at `height` cuts the enabled geometry: the longest segments, longest
// first. Returns how many. It visits every triangle, so it is not for every frame.
size_t tracer_outline(const Tracer *tracer, double height, OutlineSegment *segments,
                      size_t capacity);
