#include "daemon/dsp/panning/gains.h"
#include "daemon/dsp/panning/panner.h"
#include "tests/support/signal.h"

static const Basis facing_forward = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const Basis facing_right = {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}};
static const double H = M_SQRT1_2;

#define assert_gains(gains, ...)                               \
    do {                                                       \
        const double expected[] = {__VA_ARGS__};               \
        for (size_t at = 0; at < G_N_ELEMENTS(expected); at++) \
            assert_near((gains)[at], expected[at], 1e-5);      \
    } while (0)

static Panner *named(Layout layout)
{
    return panner_new(layout, false, NULL, 0, NULL);
}

static Panner *custom(const Vec3 *places, int count, bool is_dbap)
{
    SpeakerPlace speakers[SPEAKERS_MAX];
    for (int i = 0; i < count; i++)
        speakers[i] = (SpeakerPlace){"speaker", places[i]};
    Panner *panner = panner_new(LAYOUT_CUSTOM, is_dbap, speakers, count, NULL);
    assert_non_null(panner);
    return panner;
}

static Aim aim_along(Vec3 direction, float spread)
{
    return (Aim){{direction.x, direction.y, direction.z}, spread, vec3_scale(direction, 3), 0};
}

static void pan(const Panner *panner, double azimuth, double elevation, float spread, float *gains)
{
    Aim aim = aim_along(direction_from_angles(azimuth, elevation), spread);
    panner_point(panner, &aim, gains);
}

static Vec3 random_direction(void)
{
    return direction_from_angles(random_between(0, 360), asin(random_between(-1, 1)) * 180 / M_PI);
}

typedef struct {
    const Panner *panner;
    SpeakerSet set;
    float spread;
    Vec3 start, towards;
} Orbit;

static void orbit_gains(const Orbit *orbit, double angle, float *gains)
{
    Aim aim = aim_along(
        vec3_add(vec3_scale(orbit->start, cos(angle)), vec3_scale(orbit->towards, sin(angle))),
        orbit->spread);
    panner_point(orbit->panner, &aim, gains);
    panner_restrict(orbit->panner, &orbit->set, gains);
    assert_near(gains_power(gains, panner_channels(orbit->panner)), 1, 1e-4);
}

// A steep slope flattens when it is looked at more closely, and a jump does not.
static void check_arc(const Orbit *orbit, double from, double to)
{
    int count = panner_channels(orbit->panner);
    float first[SPEAKERS_MAX], last[SPEAKERS_MAX];
    orbit_gains(orbit, from, first);
    orbit_gains(orbit, to, last);
    gains_blend(last, 1, first, -1, count);
    if (signal_peak(last, count) < 0.02)
        return;
    assert_between(to - from, 1e-6, INFINITY);
    check_arc(orbit, from, (from + to) / 2);
    check_arc(orbit, (from + to) / 2, to);
}

// The first three orbits pass through the poles and round the horizon.
static void check_orbits(const Panner *panner, SpeakerSet set)
{
    enum { ORBITS = 8, ARCS = 200 };
    static const Vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
    for (int i = 0; i < ORBITS; i++) {
        Orbit orbit = {panner, set, i == ORBITS - 1 ? 0.4F : 0, axes[i % 3], axes[i % 3 + 1]};
        if (i >= 3) {
            orbit.start = random_direction();
            orbit.towards = vec3_unit(vec3_cross(orbit.start, random_direction()));
        }
        for (int arc = 0; arc < ARCS; arc++)
            check_arc(&orbit, 2 * M_PI * arc / ARCS, 2 * M_PI * (arc + 1) / ARCS);
    }
}

static void check_rig(const Vec3 *places, int count)
{
    for (int is_dbap = 0; is_dbap < 2; is_dbap++) {
        g_autoptr(Panner) panner = custom(places, count, is_dbap);
        check_orbits(panner, (SpeakerSet){0});
    }
}

static void test_stereo_follows_the_formula(void **state G_GNUC_UNUSED)
{
    g_autoptr(Panner) panner = named(LAYOUT_STEREO);
    float gains[2];
    for (int i = 0; i < 1000; i++) {
        Aim aim = aim_along(random_direction(), 0);
        panner_point(panner, &aim, gains);
        double angle = (aim.direction[0] + 1) * M_PI / 4;
        assert_gains(gains, cos(angle), sin(angle));
    }
    pan(panner, 90, 0, 0, gains);
    assert_true(gains[0] == 0);
    pan(panner, 90, 0, 1, gains);
    assert_gains(gains, H, H);
}

static void test_named_layouts_have_itu_angles_in_wav_order(void **state G_GNUC_UNUSED)
{
    static const struct {
        Layout layout;
        int channel;
        const char *name;
        double azimuth, elevation;
    } speakers[] = {
        {LAYOUT_QUAD, 1, "right", 45, 0},
        {LAYOUT_QUAD, 2, "rear_left", -135, 0},
        {LAYOUT_5_1, 0, "left", -30, 0},
        {LAYOUT_5_1, 2, "centre", 0, 0},
        {LAYOUT_5_1, 5, "surround_right", 110, 0},
        {LAYOUT_7_1, 4, "rear_left", -135, 0},
        {LAYOUT_7_1, 7, "side_right", 90, 0},
        {LAYOUT_7_1_4, 9, "top_front_right", 45, 30},
        {LAYOUT_7_1_4, 10, "top_rear_left", -135, 30},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(speakers); i++) {
        g_autoptr(Panner) panner = named(speakers[i].layout);
        float gains[SPEAKERS_MAX] = {0};
        pan(panner, speakers[i].azimuth, speakers[i].elevation, 0, gains);
        assert_near(gains[speakers[i].channel], 1, 1e-5);
        assert_string_equal(panner_channel_name(panner, speakers[i].channel), speakers[i].name);
    }
}

static void test_a_pair_follows_the_tangent_law(void **state G_GNUC_UNUSED)
{
    g_autoptr(Panner) panner = named(LAYOUT_5_1);
    float gains[6] = {0};
    pan(panner, 160, 0, 0, gains);
    assert_near((gains[5] - gains[4]) / (gains[5] + gains[4]),
                tan(20 * M_PI / 180) / tan(70 * M_PI / 180), 1e-5);
    assert_gains(gains, 0, 0, 0, 0);
}

static void test_named_layouts_keep_power_and_spare_the_lfe(void **state G_GNUC_UNUSED)
{
    for (Layout layout = LAYOUT_MONO; layout <= LAYOUT_7_1_4; layout++) {
        for (int is_dbap = 0; is_dbap < 2; is_dbap++) {
            g_autoptr(Panner) panner = panner_new(layout, is_dbap, NULL, 0, NULL);
            check_orbits(panner, (SpeakerSet){0});
            for (int i = 0; i < 100 && layout >= LAYOUT_5_1; i++) {
                float gains[SPEAKERS_MAX] = {0};
                Aim aim = aim_along(random_direction(), i % 3 / 2.0F);
                panner_point(panner, &aim, gains);
                assert_true(gains[3] == 0);
            }
        }
    }
}

// Spheres, domes, uneven rings and stages.
static void test_random_rigs_have_no_holes(void **state G_GNUC_UNUSED)
{
    static const double spans[][3] = {{180, -90, 90}, {180, 0, 80}, {180, -2, 2}, {50, -10, 30}};
    for (int rig = 0; rig < 50; rig++) {
        const double *span = spans[rig % 4];
        int count = 2 + random_below(rig < 40 ? 22 : SPEAKERS_MAX - 1);
        Vec3 places[SPEAKERS_MAX];
        for (int i = 0; i < count; i++)
            places[i] = vec3_scale(direction_from_angles(random_between(-span[0], span[0]),
                                                         random_between(span[1], span[2])),
                                   random_between(1, 6));
        check_rig(places, count);
    }
}

static void test_a_source_is_heard_from_its_direction(void **state G_GNUC_UNUSED)
{
    enum { COUNT = 64 };
    Vec3 places[COUNT];
    for (int i = 0; i < COUNT; i++)
        places[i] = direction_from_angles(137.5 * i, asin((2.0 * i + 1) / COUNT - 1) * 180 / M_PI);
    g_autoptr(Panner) panner = custom(places, COUNT, false);
    for (int trial = 0; trial < 2000; trial++) {
        Vec3 direction = random_direction(), heard = {0};
        Aim aim = aim_along(direction, 0);
        float gains[COUNT] = {0};
        panner_point(panner, &aim, gains);
        for (int i = 0; i < COUNT; i++)
            heard = vec3_add(heard, vec3_scale(places[i], gains[i]));
        assert_near(vec3_length(vec3_sub(vec3_unit(heard), direction)), 0, 0.01);
    }
}

static void test_rings_survive_any_amount_of_rounding(void **state G_GNUC_UNUSED)
{
    for (int digits = 1; digits <= 16; digits++) {
        Vec3 places[36];
        for (int i = 0; i < 36; i++) {
            int ring = i / 12;
            places[i] = vec3_add(direction_from_angles(30 * i, 35 * ring),
                                 vec3_scale(random_direction(), pow(10, -digits)));
        }
        check_rig(places, 36);
    }
}

static void test_coplanar_quads_are_symmetric(void **state G_GNUC_UNUSED)
{
    Vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (Vec3){i & 1 ? 3 : -3, i & 2 ? 2 : -2, i & 4 ? 4 : -4};
    g_autoptr(Panner) panner = custom(corners, 8, false);
    float gains[8] = {0}, mirrored[8] = {0};
    pan(panner, 0, 0, 0, gains);
    assert_gains(gains, 0, 0, 0, 0, 0.5, 0.5, 0.5, 0.5);
    for (int trial = 0; trial < 200; trial++) {
        double azimuth = random_between(0, 180), elevation = random_between(-90, 90);
        pan(panner, azimuth, elevation, 0, gains);
        pan(panner, -azimuth, elevation, 0, mirrored);
        for (int i = 0; i < 8; i++)
            assert_near(gains[i], mirrored[i ^ 1], 1e-4);
    }
}

static void test_degenerate_rigs_work(void **state G_GNUC_UNUSED)
{
    check_rig((Vec3[]){{0, 0, 0}}, 1);
    check_rig((Vec3[]){{1, 2, 3}}, 1);
    check_rig((Vec3[]){{0, 1, 0}, {0, -1, 0}}, 2);
    check_rig((Vec3[]){{1, 1, 1}, {-1, -1, -1}}, 2);
    check_rig((Vec3[]){{-2, 0, 0}, {-1, 0, 0}, {1, 0, 0}, {2, 0, 0}}, 4);
    check_rig((Vec3[]){{1, -1, 0}, {0, 1, -1}, {-1, 0, 1}, {-1, 1, 0}, {0, -1, 1}, {1, 0, -1}}, 6);
    Vec3 line[SPEAKERS_MAX];
    for (int i = 0; i < SPEAKERS_MAX; i++)
        line[i] = (Vec3){0.1 * i - 6, 1, 3};
    check_rig(line, SPEAKERS_MAX);

    g_autoptr(Panner) twins = custom((Vec3[]){{1, 0, 0}, {1, 0, 0}, {0, 0, 1}}, 3, false);
    float gains[3] = {0};
    pan(twins, 90, 0, 0, gains);
    assert_gains(gains, H, H, 0);
}

static void check_refusal(const SpeakerPlace *speakers, int count, const char *mention)
{
    g_autoptr(GError) error = NULL;
    assert_null(panner_new(LAYOUT_CUSTOM, false, speakers, count, &error));
    assert_non_null(strstr(error->message, mention));
}

static void test_impossible_rigs_are_refused_by_name(void **state G_GNUC_UNUSED)
{
    check_refusal((SpeakerPlace[]){{"door", {1, 0, 0}}, {"seat", {0, 0, 0}}}, 2, "\"seat\"");
    check_refusal((SpeakerPlace[]){{"moon", {1e300, 0, 0}}}, 1, "\"moon\"");
    check_refusal((SpeakerPlace[]){{"LFE", {1, 0, 0}}}, 1, "\"LFE\"");
    check_refusal(NULL, 0, "1 to 128");
}

static void test_dbap_falls_with_distance_anywhere_in_the_world(void **state G_GNUC_UNUSED)
{
    g_autoptr(Panner) panner = custom((Vec3[]){{1e7, 0, 0}, {1e7 + 10, 0, 0}}, 2, true);
    float gains[2];
    panner_point(panner, &(Aim){.place = {1e7 + 1, 0, 0}}, gains);
    assert_near(gains[0] / gains[1], hypot(9, 2) / hypot(1, 2), 1e-4); // blurred by 10 m / 5
    panner_point(panner, &(Aim){.place = {1e7 + 1, 0, 0}, .size = 1e4F}, gains);
    assert_gains(gains, H, H);
    panner_point(panner, &(Aim){.place = {1e200, 0, 0}}, gains);
    assert_gains(gains, H, H);
}

// The associated Legendre function without the Condon-Shortley sign, by its recurrence.
static double legendre(int degree, int order, double x)
{
    if (degree < order)
        return 0;
    if (degree == order)
        return order ? (2 * order - 1) * sqrt(1 - x * x) * legendre(order - 1, order - 1, x) : 1;
    return ((2 * degree - 1) * x * legendre(degree - 1, order, x) -
            (degree + order - 1) * legendre(degree - 2, order, x)) /
           (degree - order);
}

static double harmonic(int acn, double leftward, double rise)
{
    int degree = (int)sqrt(acn), signed_order = acn - degree * (degree + 1);
    int order = abs(signed_order);
    double sn3d = sqrt((order ? 2 : 1) * tgamma(degree - order + 1) / tgamma(degree + order + 1));
    return sn3d * legendre(degree, order, sin(rise)) *
           (signed_order < 0 ? sin(order * leftward) : cos(order * leftward));
}

static void test_ambix_gains_are_the_harmonics(void **state G_GNUC_UNUSED)
{
    for (int order = 1; order <= 3; order++) {
        g_autoptr(Panner) panner = named(LAYOUT_AMBIX1 + order - 1);
        assert_int_equal(panner_channels(panner), (order + 1) * (order + 1));
        assert_string_equal(panner_channel_name(panner, 3), "acn3");
        float gains[HARMONICS_MAX] = {0};
        for (int trial = 0; trial < 200; trial++) {
            double leftward = random_between(-M_PI, M_PI), rise = random_between(-M_PI_2, M_PI_2);
            pan(panner, -leftward * 180 / M_PI, rise * 180 / M_PI, 0, gains);
            for (int acn = 0; acn < panner_channels(panner); acn++)
                assert_near(gains[acn], harmonic(acn, leftward, rise), 1e-5);
        }
        pan(panner, 20, 30, 1, gains);
        assert_near(gains[0], 1, 0);
        assert_near(gains_power(gains, panner_channels(panner)), 1, 1e-6);
    }
}

static void test_a_stereo_source_opens_without_growing(void **state G_GNUC_UNUSED)
{
    g_autoptr(Panner) panner = named(LAYOUT_STEREO);
    float left[2], right[2];
    for (int step = 0; step <= 10; step++) {
        Aim aim = aim_along((Vec3){1, 0, 0}, step / 10.0F);
        panner_source(panner, &aim, bed_usual(BED_SURROUNDING, 2), 0, NULL, left);
        panner_source(panner, &aim, bed_usual(BED_SURROUNDING, 2), 1, NULL, right);
        assert_between(pow(left[0] + right[0], 2) + pow(left[1] + right[1], 2), 1.85, 2.0001);
        if (step == 0)
            assert_gains(left, 0, H);
    }
    assert_gains(left, 1, 0);
    assert_gains(right, 0, 1);
}

static const float *bed(const Panner *panner, BedKind kind, int channel, int channels)
{
    static float gains[SPEAKERS_MAX] = {0};
    panner_bed(panner, bed_usual(kind, channels), channel, &facing_forward, gains);
    return gains;
}

static void test_a_bed_plays_straight_on_its_own_layout(void **state G_GNUC_UNUSED)
{
    for (Layout layout = LAYOUT_MONO; layout <= LAYOUT_7_1_4; layout++) {
        g_autoptr(Panner) panner = named(layout);
        int count = panner_channels(panner);
        for (int from = 0; from < count; from++)
            for (int to = 0; to < count; to++)
                assert_near(bed(panner, BED_DIRECT, from, count)[to], from == to, 0);
    }
}

static void test_downmixes_are_those_of_bs_775(void **state G_GNUC_UNUSED)
{
    const double to_mono[] = {H, H, 1, 0, 0.5, 0.5};
    const double to_stereo[][2] = {{1, 0}, {0, 1}, {H, H}, {0, 0}, {H, 0}, {0, H}};
    g_autoptr(Panner) mono = named(LAYOUT_MONO);
    g_autoptr(Panner) stereo = named(LAYOUT_STEREO);
    g_autoptr(Panner) quad = named(LAYOUT_QUAD);
    g_autoptr(Panner) five = named(LAYOUT_5_1);
    for (int i = 0; i < 6; i++) {
        assert_gains(bed(mono, BED_DIRECT, i, 6), to_mono[i]);
        assert_gains(bed(stereo, BED_DIRECT, i, 6), to_stereo[i][0], to_stereo[i][1]);
    }
    assert_gains(bed(stereo, BED_DIRECT, 0, 1), H, H);
    assert_gains(bed(quad, BED_DIRECT, 2, 6), H, H, 0, 0);
    assert_gains(bed(quad, BED_DIRECT, 5, 6), 0, 0, 0, 1);
    assert_gains(bed(five, BED_DIRECT, 0, 1), 0, 0, 1, 0, 0, 0);
    assert_gains(bed(five, BED_DIRECT, 6, 8), 0, 0, 0, 0, 1, 0);
    assert_gains(bed(five, BED_DIRECT, 9, 12), 0, H, 0, 0, 0, 0);
}

static void test_beds_find_their_way_on_other_layouts(void **state G_GNUC_UNUSED)
{
    g_autoptr(Panner) square =
        custom((Vec3[]){{1, 0, 1}, {1, 0, -1}, {-1, 0, -1}, {-1, 0, 1}}, 4, 0);
    assert_gains(bed(square, BED_DIRECT, 0, 2), 0, 0, 0, 1);
    assert_gains(bed(square, BED_DIRECT, 0, 1), H, 0, 0, H);
    assert_gains(bed(square, BED_DIRECT, 3, 6), 0, 0, 0, 0);
    assert_gains(bed(square, BED_DIRECT, 5, 6), 0, 1, 0, 0);
    assert_gains(bed(square, BED_DIRECT, 4, 16), H, H, 0, 0);
    g_autoptr(Panner) field = named(LAYOUT_AMBIX1);
    assert_gains(bed(field, BED_DIRECT, 0, 2), 1, 0.5, 0, sqrt(0.75));
    assert_gains(bed(field, BED_SURROUNDING, 0, 1), 1, 0, 0, 0);
    g_autoptr(Panner) ears = named(LAYOUT_BINAURAL);
    assert_false(panner_bed_is_binaural(ears, bed_usual(BED_SURROUNDING, 2)));
    assert_gains(bed(ears, BED_SURROUNDING, 1, 2), 0, 1);
    assert_true(panner_bed_is_binaural(ears, bed_usual(BED_DIRECT, 6)));
    assert_gains(bed(ears, BED_DIRECT, 4, 6), 1, 1);
}

static void test_an_ambience_surrounds(void **state G_GNUC_UNUSED)
{
    g_autoptr(Panner) panner = named(LAYOUT_5_1);
    double fifth = sqrt(0.2), side = sqrt(0.4);
    assert_gains(bed(panner, BED_SURROUNDING, 0, 1), fifth, fifth, fifth, 0, fifth, fifth);
    assert_gains(bed(panner, BED_SURROUNDING, 0, 2), side, 0, fifth, 0, side, 0);
}

static void decode(const Panner *panner, const float field[4], const Basis *listener, float *sum)
{
    gains_clear(sum, panner_channels(panner));
    for (int channel = 0; channel < 4; channel++) {
        float gains[SPEAKERS_MAX] = {0};
        panner_bed(panner, bed_usual(BED_AMBIX, 4), channel, listener, gains);
        gains_blend(sum, 1, gains, field[channel], panner_channels(panner));
    }
}

static void test_an_ambix_bed_turns_with_the_listener(void **state G_GNUC_UNUSED)
{
    const float from_ahead[] = {1, 0, 0, 1};
    float sum[SPEAKERS_MAX];
    g_autoptr(Panner) field = named(LAYOUT_AMBIX2);
    decode(field, from_ahead, &facing_right, sum);
    assert_gains(sum, 1, 1, 0, 0, 0, 0, 0, 0, 0);
    for (Layout layout = LAYOUT_STEREO; layout <= LAYOUT_7_1_4; layout++) {
        g_autoptr(Panner) panner = named(layout);
        decode(panner, from_ahead, &facing_right, sum);
        double rightward = 0, power = gains_power(sum, panner_channels(panner));
        for (int i = 0; i < panner_channels(panner); i++)
            rightward += sum[i] * sum[i] * vec3_unit(panner_channel_place(panner, i)).x;
        assert_between(rightward / power, -1, -0.45);
        assert_near(decibels(sqrt(power)), 0, 3);
    }
}

static void
test_channels_past_the_third_order_are_dropped_but_a_pair_is_not(void **state G_GNUC_UNUSED)
{
    g_autoptr(Panner) field = named(LAYOUT_AMBIX1);
    assert_gains(bed(field, BED_AMBIX, 3, 6), 0, 0, 0, 1);
    assert_gains(bed(field, BED_AMBIX, 5, 6), H, 0, 0, 0);
    assert_gains(bed(field, BED_AMBIX, 24, 27), 0, 0, 0, 0);
    assert_gains(bed(field, BED_AMBIX, 25, 27), H, 0, 0, 0);
}

static void test_a_field_is_even_in_level_on_random_rigs(void **state G_GNUC_UNUSED)
{
    for (int round = 0; round < 40 * random_rounds(); round++) {
        Vec3 places[SPEAKERS_MAX];
        int count = 1 + random_below(round % 8 ? 12 : 64);
        for (int i = 0; i < count; i++) {
            places[i] = random_direction();
            places[i].y *= round % 3 > 0;     // a ring
            places[i].z += round % 5 ? 0 : 4; // a stage
        }
        g_autoptr(Panner) panner = custom(places, count, round % 7 == 0);
        for (int trial = 0; trial < 30; trial++) {
            int channels = ambisonics_count(1 + trial % ORDER_MAX);
            float wave[HARMONICS_MAX], sum[SPEAKERS_MAX] = {0};
            ambisonics_encode_point(random_direction(), wave);
            for (int i = 0; i < channels; i++)
                gains_blend(sum, 1, bed(panner, BED_AMBIX, i, channels), wave[i], count);
            assert_near(decibels(sqrtf(gains_power(sum, count))), 0, 3);
        }
    }
}

static void test_named_speakers_take_all_the_power(void **state G_GNUC_UNUSED)
{
    g_autoptr(Panner) panner = named(LAYOUT_5_1);
    SpeakerSet set = {0};
    speaker_set_add(&set, 3);
    speaker_set_add(&set, 4);
    check_orbits(panner, set);
    float gains[6] = {0};
    pan(panner, 30, 0, 0, gains);
    panner_restrict(panner, &set, gains);
    assert_gains(gains, 0, 0, 0, H, H, 0);
    pan(panner, -110, 0, 0, gains);
    panner_restrict(panner, &set, gains);
    assert_gains(gains, 0, 0, 0, 0, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_stereo_follows_the_formula),
        cmocka_unit_test(test_named_layouts_have_itu_angles_in_wav_order),
        cmocka_unit_test(test_a_pair_follows_the_tangent_law),
        cmocka_unit_test(test_named_layouts_keep_power_and_spare_the_lfe),
        cmocka_unit_test(test_random_rigs_have_no_holes),
        cmocka_unit_test(test_a_source_is_heard_from_its_direction),
        cmocka_unit_test(test_rings_survive_any_amount_of_rounding),
        cmocka_unit_test(test_coplanar_quads_are_symmetric),
        cmocka_unit_test(test_degenerate_rigs_work),
        cmocka_unit_test(test_impossible_rigs_are_refused_by_name),
        cmocka_unit_test(test_dbap_falls_with_distance_anywhere_in_the_world),
        cmocka_unit_test(test_ambix_gains_are_the_harmonics),
        cmocka_unit_test(test_a_stereo_source_opens_without_growing),
        cmocka_unit_test(test_a_bed_plays_straight_on_its_own_layout),
        cmocka_unit_test(test_downmixes_are_those_of_bs_775),
        cmocka_unit_test(test_beds_find_their_way_on_other_layouts),
        cmocka_unit_test(test_an_ambience_surrounds),
        cmocka_unit_test(test_an_ambix_bed_turns_with_the_listener),
        cmocka_unit_test(test_channels_past_the_third_order_are_dropped_but_a_pair_is_not),
        cmocka_unit_test(test_a_field_is_even_in_level_on_random_rigs),
        cmocka_unit_test(test_named_speakers_take_all_the_power),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
