#include "daemon/model/course.h"

#include <glib.h>

// A smooth span is cut into pieces that each turn by about this many radians.
static const double PIECE_TURN = 0.04;
enum { PIECES_PER_SPAN_MAX = 64, PIECES_MAX = 4096, PIECES_PER_STRETCH = 16 };

// A cubic from one point to the next, with its slope at each end.
typedef struct {
    Vec3 from, to, leaving, arriving;
} Span;

static Vec3 span_place(const Span *span, double t)
{
    double u = 1 - t;
    Vec3 bend = vec3_sub(vec3_scale(span->leaving, u), vec3_scale(span->arriving, t));
    return vec3_add(vec3_between(span->from, span->to, t * t * (3 - 2 * t)),
                    vec3_scale(bend, t * u));
}

static Vec3 span_heading(const Span *span, double t)
{
    double u = 1 - t;
    return vec3_unit(vec3_add(vec3_scale(vec3_sub(span->to, span->from), 6 * t * u),
                              vec3_add(vec3_scale(span->leaving, u * (1 - 3 * t)),
                                       vec3_scale(span->arriving, t * (3 * t - 2)))));
}

// Of the span from `here` to `to`. It is that of a centripetal Catmull-Rom spline, which suits
// points that are unevenly spaced. That is lengthened with the turn, up to a right angle, so that
// four or more points spaced evenly round a circle give the circle.
static Vec3 slope_towards(Vec3 behind, Vec3 here, Vec3 to)
{
    Vec3 in = vec3_sub(here, behind), out = vec3_sub(to, here);
    double before = sqrt(vec3_length(in)), after = sqrt(vec3_length(out));
    if (before == 0)
        return out;
    double cosine = fmax(vec3_length(vec3_add(vec3_unit(in), vec3_unit(out))) / 2, M_SQRT1_2);
    return vec3_scale(vec3_add(vec3_scale(in, after * after / before), vec3_scale(out, before)),
                      2 / (cosine * (1 + cosine) * (before + after)));
}

static Span span_after(const GArray *corners, int index, bool is_closed)
{
    int count = (int)corners->len;
    Vec3 p[4];
    for (int i = 0; i < 4; i++) {
        int at = index + i - 1;
        p[i] = g_array_index(corners, Vec3,
                             is_closed ? (at + count) % count : CLAMP(at, 0, count - 1));
    }
    return (Span){p[1], p[2], slope_towards(p[0], p[1], p[2]),
                  vec3_scale(slope_towards(p[3], p[2], p[1]), -1)};
}

static int count_pieces(const Span *span, int spans)
{
    enum { PROBES = 4 };
    double turn = 0;
    for (int i = 0; i < PROBES; i++)
        turn += vec3_distance(span_heading(span, (i + 1.0) / PROBES),
                              span_heading(span, (double)i / PROBES));
    return CLAMP((int)ceil(turn / PIECE_TURN), 1, MIN(PIECES_MAX / spans, PIECES_PER_SPAN_MAX));
}

// A point that is given twice running counts once, and so does a closed course's first.
static GArray *list_corners(const double *numbers, int count, bool is_closed)
{
    GArray *corners = g_array_new(FALSE, FALSE, sizeof(Vec3));
    for (int i = 0; i < count; i++) {
        Vec3 corner = vec3_from(numbers + 3 * i);
        if (i == 0 || vec3_differ(corner, vec3_from(numbers + 3 * i - 3)))
            g_array_append_val(corners, corner);
    }
    guint last = corners->len - 1;
    if (is_closed && last && !vec3_differ(vec3_from(numbers), g_array_index(corners, Vec3, last)))
        g_array_set_size(corners, last);
    return corners;
}

static void add_waypoint(GArray *points, Vec3 place, Vec3 heading)
{
    const Waypoint *last = points->len ? &g_array_index(points, Waypoint, points->len - 1) : NULL;
    Waypoint point = {place, heading,
                      last ? last->distance + vec3_distance(place, last->place) : 0};
    g_array_append_val(points, point);
}

static Stretch measure_stretch(const Waypoint *first, const Waypoint *last)
{
    Stretch stretch = {first, last, first->place};
    for (const Waypoint *point = first + 1; point <= last; point++) {
        double piece = point->distance - point[-1].distance;
        if (piece > 0)
            stretch.centre =
                vec3_between(stretch.centre, vec3_between(point[-1].place, point->place, 0.5),
                             piece / (point->distance - first->distance));
    }
    for (const Waypoint *point = first; point <= last; point++)
        stretch.radius = fmax(stretch.radius, vec3_distance(point->place, stretch.centre));
    return stretch;
}

static Course *course_of_points(const Waypoint *points, int count)
{
    int stretch_count = (count - 2) / PIECES_PER_STRETCH + 1;
    Course *course = g_atomic_rc_box_alloc(sizeof(Course) + count * sizeof(Waypoint) +
                                           stretch_count * sizeof(Stretch));
    Stretch *stretches = (Stretch *)(course->points + count);
    *course = (Course){.length = points[count - 1].distance,
                       .stretches = stretches,
                       .stretch_count = stretch_count,
                       .count = count};
    points = memcpy(course->points, points, count * sizeof(Waypoint));
    course->whole = measure_stretch(points, points + count - 1);
    for (int i = 0, first = 0; i < stretch_count; i++, first += PIECES_PER_STRETCH)
        stretches[i] =
            measure_stretch(points + first, points + MIN(first + PIECES_PER_STRETCH, count - 1));
    return course;
}

Course *course_new(const double *numbers, int count, bool is_closed, bool is_smooth)
{
    g_autoptr(GArray) corners = list_corners(numbers, count, is_closed);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Waypoint));
    int spans = MAX((int)corners->len - !is_closed, 1);
    for (int i = 0; i < spans; i++) {
        Span span = span_after(corners, i, is_closed);
        if (!is_smooth)
            span.leaving = span.arriving = vec3_sub(span.to, span.from);
        for (int j = 0, pieces = count_pieces(&span, spans); j < pieces; j++)
            add_waypoint(points, span_place(&span, (double)j / pieces),
                         span_heading(&span, (double)j / pieces));
        if (i == spans - 1)
            add_waypoint(points, span.to, span_heading(&span, 1));
    }
    Course *course = course_of_points((Waypoint *)points->data, (int)points->len);
    course->is_closed = is_closed;
    course->is_smooth = is_smooth;
    return course;
}

Course *course_ref(const Course *course)
{
    return g_atomic_rc_box_acquire((Course *)course);
}

void course_unref(const Course *course)
{
    if (course)
        g_atomic_rc_box_release((Course *)course);
}

double course_fold(const Course *course, double distance)
{
    if (course->is_closed && course->length > 0)
        distance -= course->length * floor(distance / course->length);
    return CLAMP(distance, 0, course->length);
}

// It looks first where the piece would be if all were as long, since each look costs a trip to
// memory when thousands of travellers take turns.
static const Waypoint *find_piece(const Course *course, double distance)
{
    enum { NEARBY = 2 };
    int pieces = course->count - 1, guess = (int)(distance / course->length * pieces);
    const Waypoint *point = course->points + MAX(guess - NEARBY, 0);
    const Waypoint *beyond = course->points + MIN(guess + NEARBY, pieces);
    if (point->distance <= distance && distance < beyond->distance)
        pieces = (int)(beyond - point);
    else
        point = course->points;
    for (; pieces > 1; pieces -= pieces / 2)
        point += point[pieces / 2].distance <= distance ? pieces / 2 : 0;
    return point;
}

Waypoint course_at(const Course *course, double distance)
{
    distance = course_fold(course, distance);
    if (distance == course->length)
        return course->points[course->count - 1];
    const Waypoint *point = find_piece(course, distance);
    double share = (distance - point[0].distance) / (point[1].distance - point[0].distance);
    return (Waypoint){vec3_between(point[0].place, point[1].place, share),
                      course->is_smooth
                          ? vec3_unit(vec3_between(point[0].heading, point[1].heading, share))
                          : point->heading,
                      distance};
}
