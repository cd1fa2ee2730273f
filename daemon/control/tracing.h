// The control thread's side of geometry: it feeds the tracer sixty times a second, and turns what
// comes back into parameters and occlusion.
#pragma once

#include "daemon/acoustics/tracer.h"
#include "daemon/control/queries.h"

typedef struct {
    Thing thing;
    bool is_loaded;
    int number;  // the tracer's
    char *stamp; // tells whether its file has changed
} Geometry;

typedef struct {
    Tracer *tracer; // NULL until a scene has geometry
    Timer timer;
    Frame origin;
    int64_t frames; // of the tracer's, since the origin
    bool has_begun, is_surveying;
    GArray *sources;
    GArray *starters; // the slots of the players that started on this frame
    Frame start_frame;
    Basis facing;
    const TraceReport *report; // the latest
    int logged_hits;
} Tracing;

void tracing_clear(Control *control);

// Loads the scene's new and changed meshes, by section. NULL if one cannot be loaded.
GHashTable *tracing_load_meshes(Control *control, const Scene *scene, GError **error);
// Once that scene is bound: takes those meshes, and drops those that it no longer has.
void tracing_adopt_meshes(Control *control, GHashTable *meshes);

// For a geometry, the tracer or a detector.
void tracing_follow_settings(Control *control, Thing *thing);

void tracing_begin(Control *control);
void tracing_service(Control *control);

// For a player that starts or jumps, and must not wait for the tracer's next frame.
void tracing_occlude_now(Control *control, Player *player);
// The same, when the engine has just been told that nothing is in its way.
void tracing_start_over(Control *control, Player *player);

// The listener may yet be moved on the frame on which a player starts.
void tracing_note_start(Control *control, const Player *player);
void tracing_follow_listener(Control *control);

void tracing_reply_outline(Control *control, const Request *request);
void tracing_reply_results(Control *control, const Ticket *ticket);
