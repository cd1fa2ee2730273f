// The faces that make a room: those that turn sound back, and the planes that they lie in.
#pragma once

#include "daemon/acoustics/level.h"
#include "daemon/model/room.h"

// As level_nearest(), but a face that lets most of the sound through is not there.
bool faces_nearest(const Level *level, Ray ray, Hit *hit);
bool faces_are_between(const Level *level, Vec3 from, Vec3 to);

// The three bands, and one more number.
typedef float Quad __attribute__((vector_size(16)));
enum { QUAD_EXTRA = BANDS };

// The part of the power that a face reflects.
Quad face_reflectances(const Hit *hit);
// Just in front of what a ray has hit, where the next ray can start.
Vec3 face_front(const Level *level, const Ray *ray, const Hit *hit);

enum { TALLY_MAX = 64 };

typedef struct {
    Plane plane;
    Vec3 point; // on it
    int hits;
} SeenPlane;

// Rays' hits, counted by plane. It begins as zeros.
typedef struct {
    SeenPlane each[TALLY_MAX];
    int count;
} Tally;

// Whether a face at `point` lies in the plane, whichever way either faces.
bool plane_holds(const Level *level, const Plane *plane, Vec3 point, Vec3 normal);

void tally_add(Tally *tally, const Level *level, const Ray *ray, const Hit *hit);
// Puts the planes with the most hits first, and drops those with fewer than `fewest`.
void tally_rank(Tally *tally, int fewest);
