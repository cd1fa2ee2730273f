// Triangles that cover every direction, whatever the rig.
//
// Where speakers leave a gap (above a ring, below a dome, behind a stage) a phantom vertex fills
// it, and the speakers round the gap share its sound. So a flat ring is no special case. A face
// with more than three corners gets a phantom in its middle, because either diagonal would be
// lopsided. Speakers in one direction share one vertex.
#pragma once

#include <glib.h>

#include "daemon/dsp/panning/layout.h"

typedef struct {
    int corners[3];
} MeshTriangle;

typedef struct {
    int channels;
    GArray *directions; // of Vec3, one for each vertex
    GArray *gains;      // of float, `channels` for each vertex, with a power of 1
    GArray *triangles;  // of MeshTriangle
} SpeakerMesh;

// Channels with no direction are left silent. At least one must have a direction.
SpeakerMesh speaker_mesh_build(const Channel *channels, int count);
void speaker_mesh_clear(SpeakerMesh *mesh);

static inline Vec3 speaker_mesh_direction(const SpeakerMesh *mesh, int vertex)
{
    return g_array_index(mesh->directions, Vec3, vertex);
}

static inline float *speaker_mesh_gains(const SpeakerMesh *mesh, int vertex)
{
    return &g_array_index(mesh->gains, float, (gsize)vertex * mesh->channels);
}
