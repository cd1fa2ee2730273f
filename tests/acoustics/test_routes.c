// The ways round that the tracer finds, against exact ones. ROUNDS=10 gives 1,000 placements.
#include "tests/acoustics/fixtures.h"

static const GeometrySettings OPAQUE = {.enabled = true, .db = -96, .lowpass = 20000};

static GRand *dice;

static double draw(double low, double high)
{
    return g_rand_double_range(dice, low, high);
}

static int rounds(void)
{
    return g_getenv("ROUNDS") ? (int)g_ascii_strtoll(g_getenv("ROUNDS"), NULL, 10) : 1;
}

static double round_db(Passage passage)
{
    return 10 * log10(passage.through.power[BAND_MID] + passage.round[BAND_MID] + 1e-12);
}

typedef struct {
    double radians;
    Vec3 offset;
} Placing;

static Placing any_placing(void)
{
    double radians = draw(0, 4) < 1 ? 0 : draw(0, 2 * G_PI);
    double x = draw(-50, 50), y = draw(-5, 5);
    return (Placing){radians, {x, y, draw(-50, 50)}};
}

static Vec3 placed(Placing placing, double x, double y, double z)
{
    return point_placed((Vec3){x, y, z}, placing.radians, placing.offset);
}

// Frees the soup.
static Tracer *tracer_of(Soup *soup, Placing placing)
{
    Tracer *tracer = new_tracer(&OPENGL);
    soup_place(soup, placing.radians, placing.offset);
    add_soup(tracer, soup, &OPAQUE);
    g_array_unref(soup);
    return tracer;
}

// Two closed rooms either side of z = 0, with a doorway in the wall between them from x = 0 on.
static Soup *two_rooms(double wall, double door)
{
    Soup *soup = soup_new();
    soup_add_box(soup, (Vec3){-4, 0, -4}, (Vec3){4, 3, 4}, 0);
    soup_add_box(soup, (Vec3){-4, 0, -wall}, (Vec3){0, 3, 0}, 0);
    soup_add_box(soup, (Vec3){door, 0, -wall}, (Vec3){4, 3, 0}, 0);
    soup_add_box(soup, (Vec3){0, 2.1, -wall}, (Vec3){door, 3, 0}, 0);
    return soup;
}

static double any_wall(void)
{
    return draw(0, 3) < 1 ? 0 : draw(0.02, 0.5);
}

static Passage across(Tracer *tracer, Placing placing)
{
    double numbers[6];
    for (int i = 0; i < 6; i++)
        numbers[i] = i % 3 == 0 ? draw(-3.9, 3.9) : i % 3 == 1 ? draw(0.05, 2.9) : draw(0.6, 3.9);
    return measure(tracer, placed(placing, numbers[0], numbers[1], numbers[2]),
                   placed(placing, numbers[3], numbers[4], -numbers[5]), 0);
}

TEST(every_door_is_found_and_no_sealed_wall_leaks)
{
    for (int i = 0; i < 100 * rounds(); i++) {
        Placing placing = any_placing();
        double wall = any_wall();
        Tracer *open = tracer_of(two_rooms(wall, 0.8), placing);
        Tracer *sealed = tracer_of(two_rooms(wall, 0), placing);
        assert_near(round_db(across(open, placing)), -12.5, 12.51);
        assert_near(across(sealed, placing).round[BAND_LOW], 0, 0);
        tracer_free(open);
        tracer_free(sealed);
    }
}

// A flight between two walls, up to a hole in the ceiling that is no wider.
static Soup *stairwell(bool is_covered)
{
    Soup *soup = soup_new();
    soup_add_box(soup, (Vec3){-4, 0, -4}, (Vec3){4, 6, 4}, 0);
    soup_add_box(soup, (Vec3){-4, 2.8, -4}, (Vec3){3.1, 3, 4}, 0);
    soup_add_box(soup, (Vec3){3.1, 2.8, -4}, (Vec3){4, 3, is_covered ? 2 : -1}, 0);
    soup_add_box(soup, (Vec3){3.1, 2.8, 2}, (Vec3){4, 3, 4}, 0);
    soup_add_box(soup, (Vec3){3, 0, -2}, (Vec3){3.1, 2.8, 2}, 0);
    for (int step = 0; step < 15; step++)
        soup_add_box(soup, (Vec3){3.1, 0, -2 + step * 4.0 / 15},
                     (Vec3){4, (step + 1) * 0.2, -2 + (step + 1) * 4.0 / 15}, 0);
    return soup;
}

TEST(every_stair_is_found)
{
    for (int i = 0; i < 100 * rounds(); i++) {
        Placing placing = any_placing();
        Vec3 below = placed(placing, -3, 1.6, draw(-3, 3)),
             above = placed(placing, -2, 4.6, draw(-3, 3));
        Tracer *open = tracer_of(stairwell(false), placing),
               *covered = tracer_of(stairwell(true), placing);
        assert_near(round_db(measure(open, i % 2 ? below : above, i % 2 ? above : below, 0)), -25,
                    0.01);
        assert_near(measure(covered, below, above, 0).round[BAND_LOW], 0, 0);
        tracer_free(open);
        tracer_free(covered);
    }
}

// Routes hug the rim of the stairwell, where the gap over the steps is as narrow as one of them.
TEST(few_sounds_are_dulled_by_the_wedge_over_a_stair)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    g_autoptr(Plan) plan =
        plan_new((PlanShape){2, 2, 4, 7, 0.2, 0.8, 0.45, .radians = 0.3}, random);
    Tracer *tracer = new_tracer(&OPENGL);
    add_soup(tracer, plan->soup, &OPAQUE);
    int quiet = 0, count = 300 * rounds();
    for (int i = 0; i < count; i++) {
        Vec3 listener = plan_to_world(plan, plan_any_point(plan, random));
        Passage passage =
            measure(tracer, listener, plan_to_world(plan, plan_any_point(plan, random)), 0);
        // Some places are inside the steps, and have no way at all.
        quiet += passage.round[BAND_MID] > 0 && round_db(passage) < -31;
    }
    print_message("%d of %d sounds lose 6 dB more on stairs than the chart says\n", quiet, count);
    assert_true(quiet <= count / 100);
    tracer_free(tracer);
}

TEST(a_crack_passes_far_less_than_a_door)
{
    double least = INFINITY;
    for (int i = 0; i < 100 * rounds(); i++) {
        Placing placing = any_placing();
        double wall = any_wall();
        // Every other pair sees each other through the crack.
        Vec3 listener = placed(placing, i % 2 ? 0.005 : draw(-3, 3), 1.6, draw(0.5, 3));
        Vec3 source = placed(placing, i % 2 ? 0.005 : draw(-3, 3), 1, -draw(1, 3));
        Tracer *open = tracer_of(two_rooms(wall, 0.8), placing),
               *cracked = tracer_of(two_rooms(wall, 0.01), placing);
        least = fmin(least, round_db(measure(open, listener, source, 0)) -
                                round_db(measure(cracked, listener, source, 0)));
        tracer_free(open);
        tracer_free(cracked);
    }
    print_message("a crack passes at least %.1f dB less\n", least);
    assert_true(least >= 15);
}

TEST(a_crack_does_not_hide_the_door_beside_it)
{
    for (int i = 0; i < 50 * rounds(); i++) {
        Placing placing = any_placing();
        Soup *soup = soup_new();
        soup_add_box(soup, (Vec3){-4, 0, -4}, (Vec3){4, 3, 4}, 0);
        soup_add_box(soup, (Vec3){-4, 0, 0}, (Vec3){0, 3, 0.1}, 0);
        soup_add_box(soup, (Vec3){0.01, 0, 0}, (Vec3){3, 3, 0.1}, 0);
        Tracer *tracer = tracer_of(soup, placing);
        double x = i % 2 ? 0.005 : draw(-1, 1);
        Passage passage = measure(tracer, placed(placing, x, 1, 3), placed(placing, x, 1, -3), 0);
        assert_near(round_db(passage), -20, 0.01);
        tracer_free(tracer);
    }
}

TEST(railings_and_posts_take_next_to_nothing)
{
    Soup *soup = two_rooms(0.1, 3);
    for (int bar = 1; bar < 25; bar++)
        soup_add_box(soup, (Vec3){bar * 0.12, 0, 0}, (Vec3){bar * 0.12 + 0.03, 2.1, 0.03}, 0);
    Tracer *tracer = tracer_of(soup, (Placing){0});
    for (int cm = 100; cm < 200; cm++)
        assert_near(round_db(measure(tracer, (Vec3){cm / 100.0, 1.5, 3}, (Vec3){1.5, 1.5, -3}, 0)),
                    0, 0.5);
    tracer_free(tracer);
}

static Passage follow(Tracer *tracer, Vec3 listener, Vec3 position, Passage last)
{
    for (int frame = 0; frame < 3; frame++) {
        tracer_submit(tracer,
                      &(TraceJob){listener, OPENGL.axes, &(TraceSource){1, 1, position}, 1});
        const TraceReport *report = tracer_collect(tracer, 0);
        last = report->passage_count ? report->passages[0].passage : last;
    }
    return last;
}

// For the doorway of two_rooms(), and smaller than that by `play` all round.
static int add_leaf(Tracer *tracer, double play, const GeometrySettings *settings)
{
    g_autoptr(GArray) soup = soup_new();
    double front = play > 0 ? 0.02 : 0.04;
    soup_add_box(soup, (Vec3){play, play, front - 0.04}, (Vec3){0.8 - play, 2.1 - play, front}, 0);
    return add_soup(tracer, soup, settings);
}

// The door turns 20 degrees a second. Its leaf lets through -30 dB.
TEST(a_door_lets_the_sound_in_by_degrees)
{
    for (int i = 0; i < 12 * rounds(); i++) {
        Placing placing = any_placing();
        Tracer *tracer = tracer_of(two_rooms(i % 3 * 0.1, 0.8), placing);
        GeometrySettings door = {NULL, true, -30, 20000, placing.offset};
        int leaf = add_leaf(tracer, 0, &door);
        Vec3 listener = placed(placing, 0.4, 1.6, 3), source = placed(placing, 0.4, 1.2, -3);
        Passage passage = {0};
        double last = -30;
        for (int step = 0; step <= 180; step++) {
            int degrees = step <= 90 ? step : 180 - step;
            door.yaw = placing.radians * 180 / G_PI + degrees;
            scenery_set(tracer_scenery(tracer), leaf, &door);
            passage = i % 2 ? follow(tracer, listener, source, passage)
                            : follow(tracer, source, listener, passage);
            assert_near(round_db(passage), last, 1.5);
            last = round_db(passage);
            // A sound that starts now is as loud.
            if (step % 4 == 0) {
                tracer_forget(tracer, 1);
                Passage fresh =
                    tracer_measure(tracer, 1, listener, &(TraceSource){1, 1, source}, true);
                assert_near(round_db(fresh), last, 1);
            }
            if (degrees % 90 == 0)
                assert_near(last, degrees ? 0 : -30, 0.01);
            if (degrees == 20)
                assert_near(last, -17, 4);
        }
        tracer_free(tracer);
    }
}

// Most sounds are placed so that their way leads by the top of the door, where cracks meet.
TEST(a_shut_door_that_fits_loosely_passes_only_what_its_cracks_do)
{
    double loudest = -INFINITY;
    for (int i = 0; i < 1000 * rounds(); i++) {
        Placing placing = any_placing();
        Tracer *tracer = tracer_of(two_rooms(any_wall(), 0.8), placing);
        double play = draw(0.002, 0.01), side = i % 2 ? 1 : -1;
        add_leaf(tracer, play,
                 &(GeometrySettings){NULL, true, -96, 20000, placing.offset,
                                     placing.radians * 180 / G_PI});
        Vec3 listener = placed(placing, 0.4 - side * draw(0, 3), draw(2, 2.25), 3.5);
        Vec3 source = placed(placing, 0.4 + side * draw(1, 3), draw(0.5, 2.9), -2);
        double db =
            round_db(i % 5 ? measure(tracer, listener, source, 0) : across(tracer, placing));
        assert_true(db < 20 * log10(play / 0.5) + 1);
        loudest = fmax(loudest, db);
        tracer_free(tracer);
    }
    print_message("at most %.1f dB passes a loose door\n", loudest);
}

// A route may slide into the nook over the hinge, or pass the crack beside it. Neither must make a
// crack of the doorway.
TEST(a_door_that_stands_open_is_no_gap)
{
    int quiet = 0, count = 500 * rounds();
    for (int i = 0; i < count; i++) {
        Placing placing = any_placing();
        Tracer *tracer = tracer_of(two_rooms(any_wall(), 0.8), placing);
        double yaw = placing.radians * 180 / G_PI + draw(70, 170);
        add_leaf(tracer, 0, &(GeometrySettings){NULL, true, -96, 20000, placing.offset, yaw});
        quiet += round_db(across(tracer, placing)) < -25.01;
        tracer_free(tracer);
    }
    print_message("%d of %d sounds are too quiet through an open door\n", quiet, count);
    assert_true(quiet <= count / 250);
}

// The leaf is nearly square to the wall, so that a line across its hinge is nearly in the wall.
TEST(a_loose_door_that_stands_open_in_a_thin_wall_is_no_gap)
{
    for (int yaw = 80; yaw < 90; yaw++) {
        Tracer *tracer = tracer_of(two_rooms(0, 0.8), (Placing){0});
        add_leaf(tracer, 0.003, &(GeometrySettings){NULL, true, -96, 20000, .yaw = yaw});
        Passage passage = measure(tracer, (Vec3){1.2, 2.3, 3.2}, (Vec3){-3.1, 0.7, -1.2}, 0);
        assert_true(round_db(passage) > -25.01);
        tracer_free(tracer);
    }
}

// The way over the wall is so long that only a flood of all the yard could find it.
TEST(a_door_that_swings_open_in_a_high_wall_is_found)
{
    Soup *soup = soup_new();
    soup_add_box(soup, (Vec3){-30, 0, -30}, (Vec3){30, 0, 30}, 0);
    soup_add_box(soup, (Vec3){-30, 0, -0.2}, (Vec3){0, 20, 0}, 0);
    soup_add_box(soup, (Vec3){0.8, 0, -0.2}, (Vec3){30, 20, 0}, 0);
    soup_add_box(soup, (Vec3){0, 2.1, -0.2}, (Vec3){0.8, 20, 0}, 0);
    Tracer *tracer = tracer_of(soup, (Placing){0});
    GeometrySettings door = OPAQUE;
    int leaf = add_leaf(tracer, 0, &door);
    Vec3 listener = {0.4, 1, 4}, source = {4, 1, -4};
    Passage passage = follow(tracer, listener, source, (Passage){0});
    assert_near(passage.straight + passage.extra, hypot(3.6, hypot(19, 4) + 0.2 + hypot(19, 3.8)),
                0.05);
    for (int step = 1; step <= 20; step++) {
        door.yaw = MIN(9 * step, 90);
        scenery_set(tracer_scenery(tracer), leaf, &door);
        passage = follow(tracer, listener, source, passage);
    }
    assert_near(passage.straight + passage.extra, hypot(0.4, 4.2) + hypot(3.2, 3.8), 0.05);
    tracer_free(tracer);
}

// The wall's only opening is a triangle, which widens from a point at x = 0 to 1.6 m at x = 4. The
// shortest way is through the point.
TEST(a_way_through_the_tip_of_a_wedge_is_as_loud_as_the_wedge_allows)
{
    const double wall[] = {0, 1, 0, 4, 1,   0, 4, 0, 0, 0, 1, 0, 4, 0, 0, 0, 0, 0,
                           0, 1, 0, 4, 2.6, 0, 4, 3, 0, 0, 1, 0, 4, 3, 0, 0, 3, 0};
    for (int i = 0; i < 30 * rounds(); i++) {
        Placing placing = any_placing();
        Soup *soup = g_array_append_vals(soup_new(), wall, G_N_ELEMENTS(wall));
        soup_add_box(soup, (Vec3){-4, 0, -4}, (Vec3){4, 3, 4}, 0);
        soup_add_box(soup, (Vec3){-4, 0, 0}, (Vec3){0, 3, 0}, 0);
        Tracer *tracer = tracer_of(soup, placing);
        Vec3 listener = placed(placing, draw(-3, -1), draw(0.5, 1.5), 3);
        Vec3 source = placed(placing, draw(-3, -1), draw(0.5, 1.5), -3);
        // No louder than by the tip with no gap, nor fainter than by the wide end.
        assert_near(round_db(measure(tracer, listener, source, 0)), -19, 6.01);
        tracer_free(tracer);
    }
}

// No search can get round a ground this wide.
TEST(a_sound_under_the_ground_is_heard_once_a_hatch_is_taken_away)
{
    Soup *soup = soup_new();
    soup_add_box(soup, (Vec3){-900, 0, -900}, (Vec3){900, 0, 5}, 0);
    soup_add_box(soup, (Vec3){-900, 0, 7}, (Vec3){900, 0, 900}, 0);
    Tracer *tracer = tracer_of(soup, (Placing){0});
    int hatch = add_box(tracer, (Vec3){-900, 0, 4.9}, (Vec3){900, 0, 7.1}, &OPAQUE);
    Vec3 listener = {0, 1, 0}, source = {0, -1, 0};
    Passage passage = follow(tracer, listener, source, measure(tracer, listener, source, 0));
    assert_near(passage.round[BAND_LOW], 0, 0);
    scenery_remove(tracer_scenery(tracer), hatch);
    for (int i = 0; i < 3; i++)
        passage = follow(tracer, listener, source, passage);
    assert_near(passage.straight + passage.extra, 2 * hypot(5, 1), 0.02);
    tracer_free(tracer);
}

// Embree casts a bundle by another method than a single ray.
TEST(a_bundle_meets_what_its_rays_meet_singly)
{
    Tracer *tracer = tracer_of(stairwell(false), (Placing){0});
    add_leaf(tracer, 0, &(GeometrySettings){.enabled = true, .yaw = 30});
    const Level *level = scenery_level(tracer_scenery(tracer));
    for (int i = 0; i < 300; i++) {
        Bundle bundle;
        Hit hits[BUNDLE_RAYS];
        unsigned met = 0;
        for (int ray = 0; ray < BUNDLE_RAYS; ray++) {
            bundle.rays[ray] = (Ray){{draw(-5, 4), draw(-1, 6), draw(-5, 4)},
                                     {i % 3 == 0, i % 3 == 1, i % 3 == 2},
                                     ray == i % 17 ? 0 : 2};
            met |= (unsigned)level_nearest(level, bundle.rays[ray], &hits[ray]) << ray;
        }
        assert_int_equal(level_shorten(level, level_bounds(level), &bundle), met);
        for (int ray = 0; ray < BUNDLE_RAYS; ray++)
            assert_near(bundle.rays[ray].length, hits[ray].distance, 1e-5);
    }
    tracer_free(tracer);
}

static gint compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(GArray *values, int percent)
{
    g_array_sort(values, compare_doubles);
    return g_array_index(values, double, values->len *percent / 100);
}

TEST(a_kept_route_stays_the_shortest_on_a_walk)
{
    g_autoptr(GArray) excesses = g_array_new(FALSE, FALSE, sizeof(double));
    for (int i = 0; i < 4 * rounds(); i++) {
        Placing placing = any_placing();
        g_autoptr(Plan) plan = plan_new((PlanShape){4, 3, 1, draw(4, 7), draw(0.05, 0.3), 0.8, 0.5,
                                                    i % 2 * 0.4, placing.radians, placing.offset},
                                        dice);
        Tracer *tracer = new_tracer(&OPENGL);
        add_soup(tracer, plan->soup, &OPAQUE);
        g_autoptr(GArray) walk = plan_walk(plan, 30, 0.07, dice);
        Vec3 source = plan_any_point(plan, dice);
        Passage passage = {0};
        for (guint step = 0; step < walk->len; step++) {
            Vec3 listener = g_array_index(walk, Vec3, step);
            passage =
                follow(tracer, plan_to_world(plan, listener), plan_to_world(plan, source), passage);
            Shortest exact = plan_shortest(plan, listener, source);
            double excess = passage.straight + passage.extra - exact.length;
            assert_true(round_db(passage) > -25.01 && excess > -1e-3);
            g_array_append_val(excesses, excess);
            g_array_unref(exact.corners);
        }
        tracer_free(tracer);
    }
    print_message("too long by %.3f m at the median, %.3f at the 95th percentile\n",
                  percentile(excesses, 50), percentile(excesses, 95));
    assert_near(percentile(excesses, 50), 0, 0.02);
    assert_near(percentile(excesses, 95), 0, 0.3);
}

// A house with one door, on its far side, on a plain that is wider than any flood.
TEST(a_far_sound_in_a_wide_world_finds_its_way)
{
    Soup *soup = soup_new();
    soup_add_box(soup, (Vec3){-2000, 0, -2000}, (Vec3){2000, 0, 2000}, 0);
    soup_add_box(soup, (Vec3){1900, 0, 1900}, (Vec3){1901, 500, 1901}, 0);
    soup_add_box(soup, (Vec3){-4, 3, -304}, (Vec3){4, 3, -296}, 0);
    soup_add_box(soup, (Vec3){-4, 0, -296}, (Vec3){4, 3, -296}, 0);
    soup_add_box(soup, (Vec3){-4, 0, -304}, (Vec3){-4, 3, -296}, 0);
    soup_add_box(soup, (Vec3){4, 0, -304}, (Vec3){4, 3, -296}, 0);
    soup_add_box(soup, (Vec3){-4, 0, -304}, (Vec3){3, 3, -304}, 0);
    Tracer *tracer = tracer_of(soup, (Placing){0});
    Passage passage = measure(tracer, (Vec3){0, 1.5, 0}, (Vec3){0, 1.5, -300}, 0);
    assert_near(passage.straight + passage.extra, hypot(hypot(3, 1.5), 4) + 8 + hypot(296, 1.5),
                0.1);
    passage = measure(tracer, (Vec3){0, 1.5, 0}, (Vec3){0, 1.5, -600}, 0);
    assert_near(passage.extra, 2 * hypot(296, 1.5) + 8 - 600, 0.002);
    assert_near(round_db(passage), -4.5, 1.5);
    tracer_free(tracer);
}

TEST(a_large_sound_shows_round_an_edge_that_hides_a_small_one)
{
    Tracer *tracer = new_tracer(&OPENGL);
    add_box(tracer, (Vec3){0, -9, 0}, (Vec3){0, 9, 9}, &OPAQUE);
    Vec3 listener = {-3, 0, 0.5}, source = {3, 0, 0.5};
    assert_near(round_db(measure(tracer, listener, source, 0)),
                -10 * log10(3 + 20 * 2 * 0.0828 * 1000 / 343), 0.2);
    assert_near(round_db(measure(tracer, listener, source, 0.5f)), -6.5, 1);
    assert_near(round_db(measure(tracer, listener, source, 1.1f)), 0, 0.1);
    tracer_free(tracer);
}

TEST(a_way_fades_out_from_100_metres_longer_than_straight)
{
    // It is gone after 25 m more. One edge takes 20 dB at most.
    const double extras[] = {90, 112.5}, gains[] = {0.1, 0.05};
    for (int i = 0; i < 2; i++) {
        double top = sqrt(pow(5 + extras[i] / 2, 2) - 25);
        Tracer *tracer = new_tracer(&OPENGL);
        add_box(tracer, (Vec3){-99, -99, 0}, (Vec3){99, top, 0}, &OPAQUE);
        assert_near(round_db(measure(tracer, (Vec3){0, 0, 5}, (Vec3){0, 0, -5}, 0)),
                    20 * log10(gains[i]), 0.1);
        tracer_free(tracer);
    }
}

// The route is the same at any width, since it bends round the sides that stay.
static double through_two_gaps(double width)
{
    Soup *soup = soup_new();
    soup_add_box(soup, (Vec3){-4, 0, -7}, (Vec3){4, 3, 4}, 0);
    soup_add_box(soup, (Vec3){-4, 0, 0}, (Vec3){-width, 3, 0}, 0);
    soup_add_box(soup, (Vec3){0, 0, 0}, (Vec3){4, 3, 0}, 0);
    soup_add_box(soup, (Vec3){-4, 0, -3}, (Vec3){2, 3, -3}, 0);
    soup_add_box(soup, (Vec3){2 + width, 0, -3}, (Vec3){4, 3, -3}, 0);
    Tracer *tracer = tracer_of(soup, (Placing){0});
    double db = round_db(measure(tracer, (Vec3){2, 1.5, 2}, (Vec3){0, 1.5, -5}, 0));
    tracer_free(tracer);
    return db;
}

TEST(two_narrow_gaps_each_take_their_share)
{
    assert_near(through_two_gaps(0.35) - through_two_gaps(0.8), 2 * 20 * log10(0.35 / 0.5), 0.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_door_is_found_and_no_sealed_wall_leaks),
        cmocka_unit_test(every_stair_is_found),
        cmocka_unit_test(few_sounds_are_dulled_by_the_wedge_over_a_stair),
        cmocka_unit_test(a_crack_passes_far_less_than_a_door),
        cmocka_unit_test(a_crack_does_not_hide_the_door_beside_it),
        cmocka_unit_test(railings_and_posts_take_next_to_nothing),
        cmocka_unit_test(a_door_lets_the_sound_in_by_degrees),
        cmocka_unit_test(a_shut_door_that_fits_loosely_passes_only_what_its_cracks_do),
        cmocka_unit_test(a_door_that_stands_open_is_no_gap),
        cmocka_unit_test(a_loose_door_that_stands_open_in_a_thin_wall_is_no_gap),
        cmocka_unit_test(a_door_that_swings_open_in_a_high_wall_is_found),
        cmocka_unit_test(a_way_through_the_tip_of_a_wedge_is_as_loud_as_the_wedge_allows),
        cmocka_unit_test(a_sound_under_the_ground_is_heard_once_a_hatch_is_taken_away),
        cmocka_unit_test(a_bundle_meets_what_its_rays_meet_singly),
        cmocka_unit_test(a_kept_route_stays_the_shortest_on_a_walk),
        cmocka_unit_test(a_far_sound_in_a_wide_world_finds_its_way),
        cmocka_unit_test(a_large_sound_shows_round_an_edge_that_hides_a_small_one),
        cmocka_unit_test(a_way_fades_out_from_100_metres_longer_than_straight),
        cmocka_unit_test(two_narrow_gaps_each_take_their_share),
    };
    dice = g_rand_new_with_seed(19);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    g_rand_free(dice);
    return failures;
}
