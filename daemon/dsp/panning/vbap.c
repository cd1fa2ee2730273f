#include "daemon/dsp/panning/vbap.h"

#include "daemon/dsp/panning/cubemap.h"
#include "daemon/dsp/panning/gains.h"
#include "daemon/dsp/panning/speaker_mesh.h"

enum { SIDE = 16, CELLS = CUBE_FACES * SIDE * SIDE };
enum { RING_SPEAKERS_MIN = 5 };

static const float NO_GAINS[SPEAKERS_MAX];

// A weight this small is rounding. Making it zero spares the mixer a channel.
static const float NEGLIGIBLE = 1e-6F;

typedef struct {
    Four inverse[3];       // what a direction's x, y and z add to the three weights
    const float *gains[3]; // of the corners, but for one that is the ring
    Four is_ring;          // 1 for that one
    Four overlap;          // twice the dot product of each corner's gains with the next one's
} Triangle;

struct Vbap {
    SpeakerMesh mesh;
    const float *ring;
    Triangle *triangles;
    GPtrArray *candidates; // cell by cell, the one to few triangles that may reach into it
    int first_candidate[CELLS + 1];
};

static const float *find_ring(const SpeakerMesh *mesh)
{
    const float *ring = NULL;
    int most = RING_SPEAKERS_MIN - 1;
    for (guint vertex = 0; vertex < mesh->directions->len; vertex++) {
        const float *gains = speaker_mesh_gains(mesh, (int)vertex);
        int speakers = 0;
        for (int channel = 0; channel < mesh->channels; channel++)
            speakers += gains[channel] > 0;
        ring = speakers > most ? gains : ring;
        most = MAX(speakers, most);
    }
    return ring;
}

static bool are_same_gains(const float *a, const float *b, int count)
{
    while (count > 0 && a[count - 1] == b[count - 1])
        count--;
    return count == 0;
}

static Triangle triangle_from(const SpeakerMesh *mesh, const float *ring, const int corners[3])
{
    Triangle triangle = {0};
    for (int i = 0; i < 3; i++) {
        int next = corners[(i + 1) % 3], last = corners[(i + 2) % 3];
        Vec3 normal =
            vec3_cross(speaker_mesh_direction(mesh, next), speaker_mesh_direction(mesh, last));
        double volume = vec3_dot(normal, speaker_mesh_direction(mesh, corners[i]));
        triangle.inverse[0][i] = normal.x / volume;
        triangle.inverse[1][i] = normal.y / volume;
        triangle.inverse[2][i] = normal.z / volume;
        triangle.gains[i] = speaker_mesh_gains(mesh, corners[i]);
        for (int channel = 0; channel < mesh->channels; channel++)
            triangle.overlap[i] +=
                2 * triangle.gains[i][channel] * speaker_mesh_gains(mesh, next)[channel];
        if (ring && are_same_gains(triangle.gains[i], ring, mesh->channels)) {
            triangle.gains[i] = NO_GAINS;
            triangle.is_ring[i] = 1;
        }
    }
    return triangle;
}

static inline Four weigh(const Triangle *triangle, float x, float y, float z)
{
    return triangle->inverse[0] * x + triangle->inverse[1] * y + triangle->inverse[2] * z;
}

// False if the whole cell lies beyond one of the triangle's edges.
static bool may_reach(const Triangle *triangle, const Vec3 nodes[4])
{
    bool is_within[3] = {false};
    for (int node = 0; node < 4; node++) {
        Four weights = weigh(triangle, nodes[node].x, nodes[node].y, nodes[node].z);
        for (int edge = 0; edge < 3; edge++)
            is_within[edge] |= weights[edge] > 0;
    }
    return is_within[0] && is_within[1] && is_within[2];
}

static void list_candidates(Vbap *vbap, int cell)
{
    int face = cell / (SIDE * SIDE), row = cell / SIDE % SIDE, column = cell % SIDE;
    Vec3 nodes[4];
    for (int i = 0; i < 4; i++)
        nodes[i] = cubemap_node(face, row + i / 2, column + i % 2, SIDE);
    for (guint i = 0; i < vbap->mesh.triangles->len; i++)
        if (may_reach(&vbap->triangles[i], nodes))
            g_ptr_array_add(vbap->candidates, &vbap->triangles[i]);
    vbap->first_candidate[cell + 1] = (int)vbap->candidates->len;
}

Vbap *vbap_new(const Channel *channels, int count)
{
    Vbap *vbap = g_new0(Vbap, 1);
    vbap->mesh = speaker_mesh_build(channels, count);
    vbap->ring = find_ring(&vbap->mesh);
    const GArray *triangles = vbap->mesh.triangles;
    vbap->triangles = g_new(Triangle, triangles->len);
    for (guint i = 0; i < triangles->len; i++)
        vbap->triangles[i] = triangle_from(&vbap->mesh, vbap->ring,
                                           g_array_index(triangles, MeshTriangle, i).corners);
    vbap->candidates = g_ptr_array_new();
    for (int cell = 0; cell < CELLS; cell++)
        list_candidates(vbap, cell);
    return vbap;
}

void vbap_free(Vbap *vbap)
{
    if (!vbap)
        return;
    speaker_mesh_clear(&vbap->mesh);
    g_free(vbap->triangles);
    g_ptr_array_unref(vbap->candidates);
    g_free(vbap);
}

// Above 0 within the triangle.
static inline float depth_of(Four weights)
{
    return MIN(MIN(weights[0], weights[1]), weights[2]);
}

// The candidate that holds the direction most deeply: rounding can then open no crack at an edge.
static const Triangle *find_triangle(const Vbap *vbap, const float direction[3])
{
    CubeCell place = cubemap_find(direction, SIDE);
    const int *range =
        &vbap->first_candidate[(place.face * SIDE + place.row) * SIDE + place.column];
    const Triangle *best = vbap->candidates->pdata[range[0]];
    if (range[1] - range[0] == 1)
        return best;
    float best_depth = -INFINITY;
    for (int i = range[0]; i < range[1]; i++) {
        const Triangle *triangle = vbap->candidates->pdata[i];
        Four weights = weigh(triangle, direction[0], direction[1], direction[2]);
        float depth = depth_of(weights);
        best = depth > best_depth ? triangle : best;
        best_depth = MAX(depth, best_depth);
    }
    return best;
}

const float *vbap_ring(const Vbap *vbap)
{
    return vbap->ring;
}

float vbap_pan_beside_ring(const Vbap *vbap, const float direction[3], PanHint *hint, float *gains)
{
    const Triangle *triangle = &vbap->triangles[*hint];
    Four weights = weigh(triangle, direction[0], direction[1], direction[2]);
    if (!(depth_of(weights) >= 0)) {
        triangle = find_triangle(vbap, direction);
        weights = weigh(triangle, direction[0], direction[1], direction[2]);
        *hint = (PanHint)(triangle - vbap->triangles);
    }
    weights = (Four)((weights > NEGLIGIBLE) & (FourBits)weights);
    Four next = {weights[1], weights[2], weights[0], 0};
    Four powers = weights * (weights + next * triangle->overlap);
    weights /= sqrtf(powers[0] + powers[1] + powers[2] + 1e-30F);

    const float *a = triangle->gains[0], *b = triangle->gains[1], *c = triangle->gains[2];
    int count = vbap->mesh.channels, i = 0;
    for (; i + 4 <= count; i += 4)
        *(Four *)(gains + i) =
            weights[0] * four_at(a + i) + weights[1] * four_at(b + i) + weights[2] * four_at(c + i);
    for (; i < count; i++)
        gains[i] = weights[0] * a[i] + weights[1] * b[i] + weights[2] * c[i];
    weights *= triangle->is_ring;
    return weights[0] + weights[1] + weights[2];
}

void vbap_pan(const Vbap *vbap, const float direction[3], PanHint *hint, float *gains)
{
    float share = vbap_pan_beside_ring(vbap, direction, hint, gains);
    if (share > 0)
        gains_blend(gains, 1, vbap->ring, share, vbap->mesh.channels);
}
