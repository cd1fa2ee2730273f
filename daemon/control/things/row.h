// All that is particular to one kind of thing. Any function may be NULL.
#pragma once

#include "daemon/model/command.h"
#include "protocol/schema/request.h"

typedef struct Thing Thing;
typedef struct Answer Answer;
typedef struct DumpLines DumpLines;

// How long a change takes.
typedef struct {
    double seconds;
    FadeShape shape;
} Pace;

#define AT_ONCE ((Pace){0})
#define ALL_KEYS KEY_COUNT

// A key that glides, or the stem of a family that does.
typedef struct {
    KeyId key;
    GlideTarget target;
    double (*value)(const Thing *thing,
                    KeyId key);            // where it is bound, if that is not just its setting
    void (*send)(Thing *thing, Move move); // if it takes more than one command to `engine_slot`
} GlideRow;

enum { ROW_GLIDES_MAX = 12 };

typedef struct {
    Kind kind;
    size_t size;                         // of its own struct, which begins with a Thing
    GlideRow glides[ROW_GLIDES_MAX + 1]; // the rest are zeros, and key 0 never glides

    void (*create)(Thing *thing);
    void (*free)(Thing *thing);
    // Sets it going from its section. If NULL, it is only sent to the engine.
    void (*start)(Thing *thing);
    // Its section is about to leave the scene. What it plays fades out over `frames`.
    void (*remove)(Thing *thing, Frame frames);

    // An edit has been applied, whether or not it changed this section.
    void (*review)(Thing *thing);

    // A verb, or a key that is more than stored. False leaves the message to property_set().
    bool (*act)(Thing *thing, const Request *request);
    // `frames` is STOP_BY_RELEASE, 0 to kill, or the length of a fade.
    void (*stop)(Thing *thing, Frame frames, EndReason reason);
    // A key that does not glide has changed, or ALL_KEYS have. If NULL, the thing is marked dirty.
    void (*apply)(Thing *thing, KeyId key, Pace pace);
    // Builds the traits of a dirty thing, and lends them to the engine.
    void (*lend)(Thing *thing);

    // Whether a wildcard reaches it. If NULL, it does while it is present.
    bool (*is_visible)(const Thing *thing);
    // False leaves the answer to the key's setting.
    bool (*query)(Thing *thing, const Answer *answer);
    // The lines that bring it into being, before its settings.
    void (*dump_making)(Thing *thing, DumpLines *lines);
    // The lines that follow its settings and glides.
    void (*dump)(Thing *thing, DumpLines *lines);

    // A player's run has ended, and the file that it waited for has loaded or failed.
    void (*ended)(Thing *thing, const Event *event);
    void (*loaded)(Thing *thing, Sample *sample); // also of a sound whose recipe waited
    // A player has passed a marker, or gone on to another sound.
    void (*progressed)(Thing *thing, const Event *event);
} KindRow;

enum { STOP_BY_RELEASE = -1 };
