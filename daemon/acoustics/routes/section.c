// The triangles near the point are cut by the plane. The cuts join up into walls, and the gap is
// the least distance from a wall on the route's left to one on its right.
#include "daemon/acoustics/routes/section.h"

#include "daemon/acoustics/routes/flat.h"

enum { CUTS_MAX = 192 };

// In metres.
static const double OVERHANG = 0.03;
static const double TOUCHING = 0.002; // cuts that come this close are one wall
static const double JOINED = 0.0001;  // even from either side of the route
static const double BROAD =
    0.25; // sound passes a smaller wall, such as a railing's bar, unhindered

typedef enum { SIDE_LEFT = 1, SIDE_RIGHT = 2, SIDE_BOTH = 3 } Side;

typedef struct {
    Flat ends[2], middle;
    double radius;
    Side side;
    int wall; // an earlier cut of the same wall, or itself
} Cut;

typedef struct {
    Plane plane;
    Flat trail[STRETCH_POINTS_MAX]; // the route, drawn out at both ends to beyond the window
    int trail_count;
    double window, overhang;
    Side sides; // that have a cut to themselves
    int count;
    Cut cuts[CUTS_MAX];
} Section;

// A point is on the other side each time that the trail passes over it.
static Side side_of(const Section *section, Flat point)
{
    bool is_left = true;
    for (const Flat *a = section->trail, *end = a + section->trail_count - 1; a < end; a++)
        if ((a->x > point.x) != (a[1].x > point.x))
            is_left ^= (flat_cross(flat_sub(a[1], *a), flat_sub(point, *a)) < 0) == (a[1].x > a->x);
    return is_left ? SIDE_LEFT : SIDE_RIGHT;
}

static double square_distance_to(const Flat ends[2], Flat point)
{
    Flat span = flat_sub(ends[1], ends[0]);
    double share = flat_dot(flat_sub(point, ends[0]), span) / MAX(flat_dot(span, span), DBL_MIN);
    Flat away = flat_sub(point, flat_between(ends[0], ends[1], CLAMP(share, 0, 1)));
    return flat_dot(away, away);
}

static bool is_by_trail(const Section *section, Flat point)
{
    for (int i = 1; i < section->trail_count; i++)
        if (square_distance_to(&section->trail[i - 1], point) <
            section->overhang * section->overhang)
            return true;
    return false;
}

// The route does not lie in the plane, so a wall that it clears may yet reach a little across it.
static Side side_of_cut(const Section *section, const Flat ends[2])
{
    Side first = side_of(section, ends[0]), second = side_of(section, ends[1]);
    if (first == second || is_by_trail(section, ends[1]))
        return first;
    return is_by_trail(section, ends[0]) ? second : SIDE_BOTH;
}

static void add_cut(void *data, const Vec3 corners[3])
{
    Section *section = data;
    Piercing ends[2];
    if (section->count == CUTS_MAX || !plane_cuts(&section->plane, corners, ends))
        return;
    Flat a = ends[0].place, b = ends[1].place;
    double enter = 0, leave = 1;
    box_clip_axis(a.x, b.x - a.x, -section->window, section->window, &enter, &leave);
    box_clip_axis(a.y, b.y - a.y, -section->window, section->window, &enter, &leave);
    if (enter >= leave)
        return;
    Cut cut = {{flat_between(a, b, enter), flat_between(a, b, leave)}, .wall = section->count};
    cut.middle = flat_between(cut.ends[0], cut.ends[1], 0.5);
    cut.radius = flat_length(flat_sub(cut.ends[0], cut.middle));
    cut.side = side_of_cut(section, cut.ends);
    section->sides |= cut.side == SIDE_BOTH ? 0 : cut.side;
    section->cuts[section->count++] = cut;
}

static double square_distance_between(const Cut *a, const Cut *b)
{
    return MIN(
        MIN(square_distance_to(a->ends, b->ends[0]), square_distance_to(a->ends, b->ends[1])),
        MIN(square_distance_to(b->ends, a->ends[0]), square_distance_to(b->ends, a->ends[1])));
}

// A quick test that most pairs of cuts fail.
static bool may_be_within(const Cut *a, const Cut *b, double distance)
{
    Flat apart = flat_sub(a->middle, b->middle);
    double most = a->radius + b->radius + distance;
    return flat_dot(apart, apart) <= most * most;
}

static int wall_of(const Section *section, int cut)
{
    while (section->cuts[cut].wall != cut)
        cut = section->cuts[cut].wall;
    return cut;
}

// Leaves a side only to the cuts of broad walls. A wall that is on both is behind one of the
// route's ends, or is one that the route passes over.
static void find_walls(Section *section, const Level *level)
{
    Cut *cuts = section->cuts;
    for (int i = 0; i < section->count; i++) {
        for (int j = 0; j < i; j++) {
            double most = level_units(level, cuts[i].side & cuts[j].side ? TOUCHING : JOINED);
            if (!may_be_within(&cuts[i], &cuts[j], most) ||
                square_distance_between(&cuts[i], &cuts[j]) > most * most)
                continue;
            int a = wall_of(section, i), b = wall_of(section, j);
            cuts[MAX(a, b)].wall = MIN(a, b);
        }
    }
    Box bounds[CUTS_MAX];
    for (int i = 0; i < section->count; i++) {
        int wall = wall_of(section, i);
        bounds[i] = box_empty();
        cuts[wall].side |= cuts[i].side;
        for (int end = 0; end < 2; end++)
            bounds[wall] =
                box_including(bounds[wall], (Vec3){cuts[i].ends[end].x, cuts[i].ends[end].y, 0});
    }
    for (int i = 0; i < section->count; i++) {
        int wall = wall_of(section, i);
        bool is_broad =
            vec3_distance(bounds[wall].low, bounds[wall].high) >= level_units(level, BROAD);
        cuts[i].side = is_broad ? cuts[wall].side : SIDE_BOTH;
    }
}

static Flat drawn_out(Flat from, Flat end, double by)
{
    return flat_between(from, end, 1 + by / MAX(flat_length(flat_sub(end, from)), DBL_MIN));
}

// The plane's Y points away from both ends, so that a line that way from any point leaves the
// window on one and the same side of the trail.
static void lay_trail(Section *section, const Stretch *stretch, Vec3 normal)
{
    const Vec3 *points = stretch->points;
    int last = stretch->count - 1;
    Vec3 back = vec3_unit(vec3_rejected(vec3_sub(points[0], points[1]), normal));
    Vec3 on = vec3_unit(vec3_rejected(vec3_sub(points[last], points[last - 1]), normal));
    Vec3 x = vec3_unit(vec3_sub(on, back)), y = vec3_cross(normal, x);
    y = vec3_dot(y, on) > 0 ? vec3_scale(y, -1) : y;
    section->plane = (Plane){points[stretch->middle], x, y, normal};
    Flat *trail = section->trail;
    section->trail_count = stretch->count;
    for (int i = 0; i <= last; i++)
        trail[i] = plane_project(&section->plane, points[i]);
    trail[0] = drawn_out(trail[1], trail[0], 1000 * section->window);
    trail[last] = drawn_out(trail[last - 1], trail[last], 1000 * section->window);
}

double section_gap(const Level *level, const Stretch *stretch, Vec3 normal, double window)
{
    Section section;
    section.window = window;
    section.overhang = level_units(level, OVERHANG);
    section.count = section.sides = 0;
    lay_trail(&section, stretch, normal);
    level_visit_triangles(level, section.plane.origin, section.window, normal, add_cut, &section);

    double wide = level_units(level, GAP_WIDE), least = wide * wide;
    if (section.sides != SIDE_BOTH)
        return wide;
    find_walls(&section, level);
    for (const Cut *a = section.cuts, *end = a + section.count; a < end; a++)
        for (const Cut *b = section.cuts; a->side == SIDE_LEFT && b < end; b++)
            if (b->side == SIDE_RIGHT && may_be_within(a, b, wide))
                least = fmin(least, square_distance_between(a, b));
    return sqrt(least);
}
