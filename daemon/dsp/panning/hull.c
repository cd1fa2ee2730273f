// Gift wrapping: each edge of a known triangle is a hinge, about which a plane swings to the next.
// Then neighbours that lie in one plane are joined.
#include "daemon/dsp/panning/hull.h"

#include <stdbool.h>

// Rigs are full of points in one plane, among which rounding would choose inconsistently. Moving
// each point outward by a different trifle leaves no ties.
static const double TRIFLE = 1e-7;

// Triangles are in one plane if their normals differ by less than this share of their radius,
// which forgives positions typed to the millimetre.
static const double FLAT = 0.002;

typedef struct {
    int corners[3];
    Vec3 normal;
    bool is_in_face;
} Triangle;

typedef struct {
    const Vec3 *points;
    Vec3 *moved;
    int count;
    int *owners; // count by count: the triangle that runs from one point to another, or -1
    GArray *triangles;
} Wrap;

static Vec3 plane_normal(const Vec3 *points, int a, int b, int c)
{
    return vec3_cross(vec3_sub(points[b], points[a]), vec3_sub(points[c], points[a]));
}

static void add_triangle(Wrap *wrap, int a, int b)
{
    int c = -1;
    for (int i = 0; i < wrap->count; i++) {
        Vec3 offset = vec3_sub(wrap->moved[i], wrap->moved[a]);
        if (i != a && i != b && (c < 0 || vec3_dot(plane_normal(wrap->moved, a, b, c), offset) > 0))
            c = i;
    }
    Triangle triangle = {{a, b, c}, vec3_unit(plane_normal(wrap->points, a, b, c)), false};
    for (int i = 0; i < 3; i++)
        wrap->owners[triangle.corners[i] * wrap->count + triangle.corners[(i + 1) % 3]] =
            (int)wrap->triangles->len;
    g_array_append_val(wrap->triangles, triangle);
}

// On a sphere, a point and its nearest neighbour always make an edge of the hull.
static int nearest_to_first(const Vec3 *points, int count)
{
    int nearest = 1;
    for (int i = 2; i < count; i++)
        if (vec3_dot(points[0], points[i]) > vec3_dot(points[0], points[nearest]))
            nearest = i;
    return nearest;
}

static void wrap_all(Wrap *wrap)
{
    add_triangle(wrap, 0, nearest_to_first(wrap->points, wrap->count));
    for (guint done = 0; done < wrap->triangles->len; done++) {
        Triangle triangle = g_array_index(wrap->triangles, Triangle, done);
        for (int i = 0; i < 3; i++) {
            int from = triangle.corners[(i + 1) % 3], to = triangle.corners[i];
            if (wrap->owners[from * wrap->count + to] < 0)
                add_triangle(wrap, from, to);
        }
    }
}

// Adds the face's corners from `from` up to `to`, going round any flat triangles beyond that edge.
static void follow_edge(Wrap *wrap, HullFace *face, int from, int to)
{
    int owner = wrap->owners[to * wrap->count + from];
    Triangle *beyond = &g_array_index(wrap->triangles, Triangle, owner);
    double radius = vec3_length(vec3_sub(wrap->points[from], face->normal));
    if (beyond->is_in_face || vec3_length(vec3_sub(beyond->normal, face->normal)) > FLAT * radius) {
        g_array_append_val(face->corners, from);
        return;
    }
    beyond->is_in_face = true;
    int third = beyond->corners[0] + beyond->corners[1] + beyond->corners[2] - from - to;
    follow_edge(wrap, face, from, third);
    follow_edge(wrap, face, third, to);
}

static void clear_face(void *face)
{
    g_array_unref(((HullFace *)face)->corners);
}

static GArray *join_triangles(Wrap *wrap)
{
    GArray *faces = g_array_new(FALSE, FALSE, sizeof(HullFace));
    g_array_set_clear_func(faces, clear_face);
    for (guint i = 0; i < wrap->triangles->len; i++) {
        Triangle *seed = &g_array_index(wrap->triangles, Triangle, i);
        if (seed->is_in_face)
            continue;
        seed->is_in_face = true;
        HullFace face = {seed->normal, vec3_dot(seed->normal, wrap->points[seed->corners[0]]),
                         g_array_new(FALSE, FALSE, sizeof(int))};
        for (int edge = 0; edge < 3; edge++)
            follow_edge(wrap, &face, seed->corners[edge], seed->corners[(edge + 1) % 3]);
        g_array_append_val(faces, face);
    }
    return faces;
}

GArray *hull_faces(const Vec3 *points, int count)
{
    g_assert(count >= 3);
    g_autofree Vec3 *moved = g_new(Vec3, count);
    g_autoptr(GRand) trifles = g_rand_new_with_seed(1);
    for (int i = 0; i < count; i++)
        moved[i] = vec3_scale(points[i], 1 + TRIFLE * g_rand_double(trifles));
    g_autofree int *owners = g_new(int, (gsize)count *count);
    memset(owners, -1, sizeof *owners * count * count);
    g_autoptr(GArray) triangles = g_array_new(FALSE, FALSE, sizeof(Triangle));
    Wrap wrap = {points, moved, count, owners, triangles};
    wrap_all(&wrap);
    return join_triangles(&wrap);
}
