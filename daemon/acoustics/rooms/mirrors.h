// First reflections: the large flat surfaces round the listener, and which of them show a sound.
#pragma once

#include "daemon/acoustics/rooms/faces.h"

enum { MIRRORS_SEEN_MAX = 14, MIRROR_RAYS = 256 };

typedef struct {
    Mirror each[MIRRORS_SEEN_MAX]; // with no gain; their normals are towards the listener
    int count;
    uint32_t last_id;
    Vec3 directions[MIRROR_RAYS];
} Mirrors;

void mirrors_init(Mirrors *mirrors);
void mirrors_survey(Mirrors *mirrors, const Level *level, Vec3 listener);

// Replaces the response's mirrors with the strongest that show the sound, and adds their power to
// its `mirrored`.
void mirrors_choose(const Mirrors *mirrors, const Level *level, Vec3 listener, Vec3 source,
                    RoomResponse *response);
