#include "daemon/acoustics/rooms/sites.h"

#include "daemon/acoustics/rooms/sampling.h"

// In metres. The phase keeps the bricks' edges off the round numbers where walls stand.
static const double BRICK = 4, PHASE = 0.63;
// Planes are looked for this far round a brick, so that a strip of wall at its edge is found.
static const double MARGIN = 0.75;
static const double STEP = 0.01; // past a face, and any that doubles it

enum { SITES_MAX = 8192, PLANES_MAX = 10 };
enum { LINES = 20, HITS_ON_A_LINE = 8, FEWEST_HITS = 2, VOLUME_POINTS = 256 };

typedef struct SiteBrick {
    gint64 key;
    Vec3 corner;
    int plane_count;
    Plane planes[PLANES_MAX];
    Site *sites;
    bool is_outdated, was_cut; // the latter in this generation
} Brick;

static int free_sites(Site *site)
{
    int count = 0;
    for (Site *next; site; site = next, count++) {
        next = site->next;
        g_free(site);
    }
    return count;
}

static void free_brick(gpointer brick)
{
    free_sites(((Brick *)brick)->sites);
    g_free(brick);
}

static guint hash_key(gconstpointer key)
{
    return (guint)(*(const guint64 *)key * 0x9E3779B97F4A7C15U >> 32);
}

void sites_init(Sites *sites)
{
    *sites = (Sites){g_hash_table_new_full(hash_key, g_int64_equal, NULL, free_brick)};
}

void sites_clear(Sites *sites)
{
    g_hash_table_unref(sites->bricks);
}

static Box box_of(const Brick *brick, const Level *level)
{
    double side = BRICK * level->space->units_per_metre;
    return (Box){brick->corner, vec3_add(brick->corner, (Vec3){side, side, side})};
}

static void tally_line(Tally *tally, const Level *level, Ray line)
{
    Hit hit;
    for (int i = 0; i < HITS_ON_A_LINE && line.length > 0 && faces_nearest(level, line, &hit);
         i++) {
        tally_add(tally, level, &line, &hit);
        double passed = hit.distance + STEP * level->space->units_per_metre;
        line = (Ray){ray_at(&line, passed), line.direction, line.length - passed};
    }
}

static bool cuts(const Plane *plane, Box box)
{
    int in_front = 0;
    for (int i = 0; i < 8; i++)
        in_front += plane_height(plane, box_corner(box, i)) > 0;
    return in_front % 8;
}

static void find_planes(Brick *brick, const Level *level)
{
    Box box = box_of(brick, level), wide = box_grown(box, MARGIN * level->space->units_per_metre);
    double side = wide.high.x - wide.low.x;
    Tally tally;
    tally.count = 0;
    for (int i = 0, lines = level_overlaps(level, box) ? LINES : 0; i < lines; i++) {
        double a = side * (i + 0.5) / LINES, b = side * even_number(i);
        tally_line(&tally, level, (Ray){vec3_add(wide.low, (Vec3){0, a, b}), {1, 0, 0}, side});
        tally_line(&tally, level, (Ray){vec3_add(wide.low, (Vec3){b, 0, a}), {0, 1, 0}, side});
        tally_line(&tally, level, (Ray){vec3_add(wide.low, (Vec3){a, b, 0}), {0, 0, 1}, side});
    }
    tally_rank(&tally, FEWEST_HITS);
    brick->plane_count = 0;
    for (int i = 0; i < tally.count && brick->plane_count < PLANES_MAX; i++)
        if (cuts(&tally.each[i].plane, box))
            brick->planes[brick->plane_count++] = tally.each[i].plane;
    brick->is_outdated = false;
    brick->was_cut = true;
}

static unsigned sides_of(const Brick *brick, Vec3 point)
{
    unsigned sides = 0;
    for (int i = 0; i < brick->plane_count; i++)
        sides |= (unsigned)(plane_height(&brick->planes[i], point) > 0) << i;
    return sides;
}

static Site *site_at(const Brick *brick, Vec3 point)
{
    unsigned sides = sides_of(brick, point);
    Site *site = brick->sites;
    while (site && site->sides != sides)
        site = site->next;
    return site;
}

static Vec3 point_within(const Brick *brick, const Level *level, int index)
{
    return vec3_add(brick->corner,
                    vec3_scale(even_point(index), BRICK * level->space->units_per_metre));
}

static Site *add_site(Sites *sites, Brick *brick, const Level *level, Vec3 point)
{
    Site *site = g_new0(Site, 1);
    site->next = brick->sites;
    site->sides = sides_of(brick, point);
    site->anchor = point;
    int inside = 0;
    for (int i = 0; i < VOLUME_POINTS; i++)
        inside += sides_of(brick, point_within(brick, level, i)) == site->sides;
    site->volume = (float)(MAX(inside, 1) * BRICK * BRICK * BRICK / VOLUME_POINTS);
    sites->count++;
    return brick->sites = site;
}

// Each new site begins with the sound of an old one that it overlaps.
static void cut_anew(Sites *sites, Brick *brick, const Level *level)
{
    Brick old = *brick;
    find_planes(brick, level);
    if (old.plane_count == brick->plane_count &&
        !memcmp((char *)old.planes, (char *)brick->planes, old.plane_count * sizeof(Plane)))
        return;
    brick->sites = NULL;
    for (int i = 0; i < VOLUME_POINTS && sites->count < SITES_MAX; i++) {
        Vec3 point = point_within(brick, level, i);
        const Site *was = site_at(&old, point);
        if (!was || site_at(brick, point))
            continue;
        Site *site = add_site(sites, brick, level, point);
        site->now = was->now;
        site->before = was->before;
        site->anchor = was->anchor;
    }
    sites->count -= free_sites(old.sites);
}

Site *sites_find(Sites *sites, const Level *level, Vec3 point, bool makes)
{
    double side = BRICK * level->space->units_per_metre, pace = 1 / side, phase = PHASE / BRICK;
    Vec3 cell = {floor(point.x * pace + phase), floor(point.y * pace + phase),
                 floor(point.z * pace + phase)};
    // Keys repeat every 8,000 km, far beyond where one listener's rays go.
    const gint64 mask = (1 << 21) - 1;
    gint64 key =
        ((gint64)cell.x & mask) << 42 | ((gint64)cell.y & mask) << 21 | ((gint64)cell.z & mask);
    Brick **recent = &sites->recent[(hash_key(&key) >> 16) % G_N_ELEMENTS(sites->recent)];
    if (!*recent || (*recent)->key != key)
        *recent = g_hash_table_lookup(sites->bricks, &key);
    Brick *brick = *recent;
    makes &= sites->count < SITES_MAX;
    if (!brick && !makes)
        return NULL;
    if (!brick) {
        brick = g_new(Brick, 1);
        *brick = (Brick){key, vec3_scale(vec3_sub(cell, (Vec3){phase, phase, phase}), side)};
        find_planes(brick, level);
        g_hash_table_insert(sites->bricks, &brick->key, brick);
    } else if (brick->is_outdated && !brick->was_cut) {
        cut_anew(sites, brick, level);
    }
    Site *site = site_at(brick, point);
    return site || !makes ? site : add_site(sites, brick, level, point);
}

bool sites_touch(Sites *sites, const Level *level, Box box, bool outdates)
{
    bool has_any = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, sites->bricks);
    for (Brick *brick; g_hash_table_iter_next(&each, NULL, (gpointer *)&brick);) {
        Box own = box_of(brick, level);
        bool overlaps = box_overlaps(&own, &box);
        brick->is_outdated |= overlaps && outdates;
        has_any |= overlaps;
    }
    return has_any;
}

// Returns whether the site has any sound left.
static bool age(Site *site, float of_before, float of_now)
{
    Quad *before = (Quad *)&site->before, sum = {0};
    const Quad *now = (const Quad *)&site->now;
    for (size_t i = 0; i < sizeof(Flux) / sizeof(Quad); i++)
        before[i] = before[i] * of_before + now[i] * of_now;
    site->now = (Flux){0};
    for (int side = 0; side < SIDES; side++)
        sum += site->before.sides[side];
    return sum[BAND_MID] + sum[QUAD_EXTRA] > 0;
}

void sites_age(Sites *sites, float of_before, float of_now)
{
    bool is_crowded = sites->count > SITES_MAX / 2;
    memset((void *)sites->recent, 0, sizeof sites->recent);
    GHashTableIter each;
    g_hash_table_iter_init(&each, sites->bricks);
    for (Brick *brick; g_hash_table_iter_next(&each, NULL, (gpointer *)&brick);) {
        bool has_sound = false;
        for (Site *site = brick->sites; site; site = site->next)
            has_sound |= age(site, of_before, of_now);
        brick->was_cut = false;
        if (is_crowded && !has_sound) {
            sites->count -= free_sites(g_steal_pointer(&brick->sites));
            g_hash_table_iter_remove(&each);
        }
    }
}
