#include "daemon/acoustics/outline.h"

static double length_of(const OutlineSegment *segment)
{
    return vec3_length(vec3_sub(segment->to, segment->from));
}

static int longest_first(const void *a, const void *b)
{
    double first = length_of(a), second = length_of(b);
    return (first < second) - (first > second);
}

// Where the plane of points p with dot(p, up) = height cuts a triangle.
static bool cut_triangle(const Mesh *mesh, uint32_t triangle, Vec3 up, double height, Vec3 ends[2])
{
    int found = 0;
    for (int corner = 0; corner < 3; corner++) {
        Vec3 a = mesh_corner(mesh, triangle, corner);
        Vec3 b = mesh_corner(mesh, triangle, (corner + 1) % 3);
        double over_a = vec3_dot(a, up) - height, over_b = vec3_dot(b, up) - height;
        if ((over_a > 0) != (over_b > 0))
            ends[found++] = vec3_add(a, vec3_scale(vec3_sub(b, a), over_a / (over_a - over_b)));
    }
    return found == 2;
}

// Lengthens `line` if `piece` continues it, from either end and in either direction.
static bool extend(OutlineSegment *line, const OutlineSegment *piece)
{
    Vec3 ours[] = {line->from, line->to}, theirs[] = {piece->from, piece->to};
    double sum = length_of(line) + length_of(piece);
    for (int i = 0; i < 4; i++) {
        OutlineSegment joined = {ours[i / 2], theirs[i % 2], line->geometry};
        double gap = vec3_length(vec3_sub(ours[1 - i / 2], theirs[1 - i % 2]));
        if (gap < 1e-6 * sum && length_of(&joined) > (1 - 1e-9) * sum) {
            *line = joined;
            return true;
        }
    }
    return false;
}

// The triangles of one wall usually follow each other, so their pieces are joined as they come.
static void add_piece(GArray *found, OutlineSegment piece)
{
    while (found->len > 0) {
        const OutlineSegment *last = &g_array_index(found, OutlineSegment, found->len - 1);
        if (last->geometry != piece.geometry || !extend(&piece, last))
            break;
        g_array_set_size(found, found->len - 1);
    }
    g_array_append_val(found, piece);
}

static void cut_obstacle(const Level *level, int geometry, double height, GArray *found)
{
    const Obstacle *obstacle = &level->obstacles[geometry];
    const Transform *pose = &obstacle->pose;
    Vec3 up = basis_to_local(&pose->axes, level->space->axes.up);
    height -= vec3_dot(pose->origin, level->space->axes.up);
    for (uint32_t i = 0; i < obstacle->mesh->triangles->len; i++) {
        Vec3 ends[2];
        if (!cut_triangle(obstacle->mesh, i, up, height, ends))
            continue;
        OutlineSegment piece = {transform_point(pose, ends[0]), transform_point(pose, ends[1]),
                                geometry};
        if (length_of(&piece) > 0)
            add_piece(found, piece);
    }
}

size_t outline_cut(const Level *level, double height, OutlineSegment *segments, size_t capacity)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(OutlineSegment));
    for (int i = 0; i < level->count; i++)
        if (level->obstacles[i].mesh)
            cut_obstacle(level, i, height, found);
    g_array_sort(found, longest_first);

    size_t count = MIN(found->len, capacity);
    for (size_t i = 0; i < count; i++)
        segments[i] = g_array_index(found, OutlineSegment, i);
    return count;
}
