// The rooms' sound, as rendered, against mirrored sources, Eyring's formula and the diffuse field.

#include "daemon/acoustics/backend.h"
#include "daemon/base/bands.h"
#include "tests/support/building.h"
#include "tests/support/ringing.h"
#include "tests/support/stage.h"

static const double SPEED = 343;

static int set_up(void **state)
{
    stage_setup(state);
    building_write_impulse();
    return 0;
}

static GString *begin(const char *layout, Vec3 listener, const char *acoustics)
{
    if (!backend_is_present(NULL))
        skip();
    GString *scene = g_string_new(NULL);
    g_string_printf(scene,
                    "[bus dry]\n[bus wet]\n[output]\nbuses = wet\nlayout = %s\n"
                    "[world]\nspeed_of_sound = 343\n[listener]\nposition = %g %g %g\n"
                    "[acoustics]\ndb = 0\nbus = wet\n%s",
                    layout, listener.x, listener.y, listener.z, acoustics);
    return scene;
}

// The output carries only the rooms' bus, so the straight sound is not heard.
static void shoot(double seconds, Vec3 place)
{
    stage_send(seconds, "/play impulse %g %g %g bus dry", place.x, place.y, place.z);
}

static int frames_of(double seconds)
{
    return (int)(seconds * STAGE_RATE);
}

// Against the straight sound at 1 m.
static double level_db(int channel, double from, double until)
{
    const float *response = stage_audio(channel, from, until);
    return 10 * log10(signal_energy(response, frames_of(until - from)) / (IMPULSE * IMPULSE));
}

static double decay_at(double hertz, double from, double until)
{
    int frames = frames_of(until - from);
    g_autofree float *band = signal_octave(stage_audio(0, from, until), frames, hertz / STAGE_RATE);
    return signal_decay(band, frames, -25) / STAGE_RATE;
}

static double surface_of(Vec3 size)
{
    return 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
}

static double eyring(Vec3 size, double absorption, double air_db_per_km)
{
    double volume = size.x * size.y * size.z;
    return 0.161 * volume /
           (-surface_of(size) * log(1 - absorption) + 4 * air_db_per_km / 4343 * volume);
}

static double diffuse_db(Vec3 size, double absorption)
{
    return 10 * log10(16 * M_PI * (1 - absorption) / (surface_of(size) * absorption));
}

static void open_box(Vec3 size, const double *absorption, Vec3 listener, const char *acoustics)
{
    g_autoptr(GString) scene = begin("mono", listener, acoustics);
    building_begin(scene, "room", absorption[0], absorption[1], absorption[2]);
    building_add_room(scene, (Vec3){0}, size, -1, -1);
    stage_open(scene->str);
}

// The strongest frame within 0.2 ms of the time that a mirrored source gives.
static void expect_reflection(double start, Vec3 source, Vec3 image, Vec3 listener,
                              double absorption)
{
    double way = vec3_length(vec3_sub(image, listener));
    double due = start + (way - vec3_length(vec3_sub(source, listener))) / SPEED;
    double db = decibels(stage_peak(0, due - 0.0002, due + 0.0002) / IMPULSE);
    print_message("reflection at %.2f ms: %.2f dB off\n", (due - start) * 1000,
                  db - decibels(sqrt(1 - absorption) / way));
    assert_near(db, decibels(sqrt(1 - absorption) / way), 1);
}

static void first_reflections_are_those_of_mirrored_sources(void **state)
{
    (void)state;
    const Vec3 source = {2, 1.5, 3}, listener = {7, 1.5, 4};
    const Vec3 images[] = {{2, -1.5, 3}, {2, 6.5, 3},  {2, 1.5, -3},
                           {-2, 1.5, 3}, {2, 1.5, 13}, {18, 1.5, 3}};
    open_box((Vec3){10, 4, 8}, (double[]){0.2, 0.2, 0.2}, listener, "air = no\n");
    // On the very first frame, and then within a segment.
    const double starts[] = {0, 1.5021};
    for (size_t shot = 0; shot < G_N_ELEMENTS(starts); shot++) {
        shoot(starts[shot], source);
        for (size_t i = 0; i < G_N_ELEMENTS(images); i++)
            expect_reflection(starts[shot], source, images[i], listener, 0.2);
    }
}

static void a_reflection_has_the_colour_of_its_surface(void **state)
{
    (void)state;
    const double absorption[BANDS] = {0.14, 0.43, 0.25};
    g_autoptr(GString) scene = begin("mono", (Vec3){0, 4, 0}, "air = no\n");
    building_begin(scene, "rug", absorption[0], absorption[1], absorption[2]);
    building_add_panel(scene, (Vec3){-50, 0, -50}, (Vec3){100, 0, 0}, (Vec3){0, 0, 100});
    stage_open(scene->str);
    shoot(0.1, (Vec3){6, 4, 0});
    for (int band = 0; band < BANDS; band++) {
        double gain = stage_amplitude(0, BAND_HZ[band], 0, 1) * STAGE_RATE / 2 / IMPULSE;
        assert_db_near(gain, sqrt(1 - absorption[band]) / 10, 1);
    }
}

static void a_room_has_the_decay_and_the_level_of_its_size_and_absorption(void **state)
{
    (void)state;
    const struct {
        Vec3 size;
        double absorption;
    } rooms[] = {{{5, 3, 4}, 0.1}, {{5, 3, 4}, 0.3}, {{10, 4, 8}, 0.2}, {{30, 12, 20}, 0.15}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(rooms); i++) {
        Vec3 size = rooms[i / 2].size;
        double absorption = rooms[i / 2].absorption, decay = eyring(size, absorption, 0);
        open_box(size, (double[]){absorption, absorption, absorption},
                 (Vec3){0.7 * size.x, 1.5, 0.5 * size.z},
                 i % 2 ? "air = no\nreflections = no\n" : "air = no\n");
        shoot(0, (Vec3){0.3 * size.x, 1.5, 0.375 * size.z});
        double shown = stage_ask(0, "/acoustics/decay");
        double heard = signal_decay(stage_audio(0, 0, decay), frames_of(decay), -25) / STAGE_RATE;
        print_message("%g x %g x %g at %g: decay %+.1f%%, at 1 kHz %+.1f%%, level %+.2f dB\n",
                      size.x, size.y, size.z, absorption, 100 * (heard / decay - 1),
                      100 * (decay_at(1000, 0, decay) / decay - 1),
                      level_db(0, 0, decay) - diffuse_db(size, absorption));
        assert_near(heard / decay, 1, 0.12);
        assert_near(shown / decay, 1, 0.12);
        assert_near(level_db(0, 0, decay), diffuse_db(size, absorption), 1.5);
    }
}

static void each_band_has_its_own_decay_and_air_shortens_it(void **state)
{
    (void)state;
    const Vec3 size = {20, 8, 14};
    const double air[BANDS] = {1.32, 4.66, 29.4};
    const double absorptions[][BANDS] = {{0.1, 0.15, 0.25}, {0.2, 0.12, 0.1}, {0.03, 0.04, 0.07}};
    for (size_t i = 0; i < G_N_ELEMENTS(absorptions); i++) {
        open_box(size, absorptions[i], (Vec3){13, 1.5, 8}, "");
        shoot(0, (Vec3){6, 2, 5});
        double length = eyring(size, MIN(absorptions[i][0], absorptions[i][1]), 0) * 0.7;
        for (int band = 0; band < BANDS; band++) {
            double expected = eyring(size, absorptions[i][band], air[band]);
            double ratio = decay_at(BAND_HZ[band], 0, length) / expected;
            print_message("%g Hz: %.2f s, %+.1f%%\n", BAND_HZ[band], expected, 100 * (ratio - 1));
            assert_near(ratio, 1, 0.12);
        }
    }
}

static const Vec3 HALL = {10, 4, 8}, CLOSET = {5, 3, 4};

// The doorway is at X = 10, and from Z = 3.6 to 4.4. The door is hinged at the first of those.
static void open_hall_and_closet(const char *layout, Vec3 listener)
{
    g_autoptr(GString) scene = begin(layout, listener, "air = no\n");
    building_begin(scene, "hall", 0.05, 0.05, 0.05);
    building_add_room(scene, (Vec3){0}, HALL, -1, 3.6);
    building_begin(scene, "closet", 0.3, 0.3, 0.3);
    building_add_room(scene, (Vec3){10.002, 0, 2}, CLOSET, 1.6, -1);
    building_begin(scene, "door", 0.1, 0.1, 0.1);
    g_string_append(scene, "position = 10.001 0 3.6\nenabled = no\n");
    building_add_panel(scene, (Vec3){0, -0.01, -0.01}, (Vec3){0, 0, 0.82}, (Vec3){0, 2.12, 0});
    stage_open(scene->str);
}

static void the_next_room_rings_through_its_door_with_its_own_decay(void **state)
{
    (void)state;
    double opening = DOOR_WIDTH * DOOR_HEIGHT, absorbing = 0.3 * surface_of(CLOSET);
    double level = diffuse_db(HALL, 0.05) + 10 * log10(opening / (absorbing + opening));
    for (int i = 0; i < 4 * random_rounds(); i++) {
        Vec3 source = {random_between(1, 8), 1.5, random_between(1, 7)};
        open_hall_and_closet("mono", (Vec3){random_between(11.5, 13.5), 1.5, random_between(3, 5)});
        shoot(0, source);
        print_message("next room: decay %.2f s, level %+.2f dB\n", decay_at(1000, 0, 3),
                      level_db(0, 0, 3) - level);
        assert_near(decay_at(1000, 0, 3) / 3.0, 1, 0.2);
        assert_near(level_db(0, 0, 3), level, 2);
    }
}

// Of the sound's intensity in first-order AmbiX, in degrees to the right of ahead.
static double azimuth_of(double from, double until)
{
    double leftward = 0, forward = 0;
    const float *w = stage_audio(0, from, until), *y = stage_audio(1, from, until);
    const float *x = stage_audio(3, from, until);
    for (int i = 0; i < frames_of(until - from); i++) {
        leftward += w[i] * y[i];
        forward += w[i] * x[i];
    }
    return atan2(-leftward, forward) * 180 / M_PI;
}

static void the_next_room_comes_from_its_door_and_stays_there_as_the_head_turns(void **state)
{
    (void)state;
    open_hall_and_closet("ambix1", (Vec3){11.5, 1.5, 5.5});
    shoot(0.5, (Vec3){3, 1.5, 6});
    stage_send(1, "/listener/rotation -90");
    assert_near(azimuth_of(0.6, 1), -45, 15);
    assert_near(azimuth_of(1.1, 1.6), 45, 15);
}

static void a_shut_door_keeps_the_hall_out_and_an_open_one_lets_it_in(void **state)
{
    (void)state;
    open_hall_and_closet("mono", (Vec3){12.5, 1.5, 4.5});
    stage_send(0, "/geometry/door/enabled yes");
    shoot(0, (Vec3){3, 1.5, 6});
    stage_send(1, "/geometry/door/rotation 90");
    shoot(1.5, (Vec3){3, 1.5, 6});
    assert_true(stage_peak(0, 0, 1.4) == 0);
    assert_near(level_db(0, 1.5, 3.5), -7.6, 2);
}

// The door radiates what falls on it, less its loss: straight at the listener by Lambert's law, and
// into the closet's own reverb.
static void the_hall_rings_through_its_shut_door(void **state)
{
    (void)state;
    for (int i = 0; i < 4 * random_rounds(); i++) {
        Vec3 source = {random_between(1, 8), 1.5, random_between(1, 7)};
        Vec3 listener = {random_between(11.5, 13.5), 1.5, random_between(3, 5)};
        double distance = vec3_distance(listener, (Vec3){10, DOOR_HEIGHT / 2, 4});
        double spread =
            (listener.x - 10) / (4 * M_PI * pow(distance, 3)) + 0.7 / (0.3 * surface_of(CLOSET));
        double level = diffuse_db(HALL, 0.05) - 20 + 10 * log10(DOOR_WIDTH * DOOR_HEIGHT * spread);
        open_hall_and_closet("mono", listener);
        stage_send(0, "/geometry/door/enabled yes | /material/door/transmission -20 -20 -20");
        shoot(0.1, source);
        print_message("shut door: decay %.2f s, level %+.2f dB\n", decay_at(1000, 0.1, 3),
                      level_db(0, 0.1, 3) - level);
        assert_near(decay_at(1000, 0.1, 3) / 3.0, 1, 0.25);
        assert_near(level_db(0, 0.1, 3), level, 3);
    }
}

static double octave_db(double hertz, double from, double until)
{
    int frames = frames_of(until - from);
    g_autofree float *band = signal_octave(stage_audio(0, from, until), frames, hertz / STAGE_RATE);
    return 10 * log10(signal_energy(band, frames));
}

// Two like rooms differ by the wall's loss, and by its area over what the listener's absorbs.
static void the_next_room_rings_through_a_wall_with_that_walls_colour(void **state)
{
    (void)state;
    const Vec3 size = {5, 3, 6};
    g_autoptr(GString) scene = begin("mono", (Vec3){2, 1.5, 3}, "air = no\nreflections = no\n");
    g_string_append(scene, "[material m]\nabsorption = 0.1 0.1 0.1\n[geometry pair]\nmaterial = "
                           "m\ndb = -20\nlowpass = 1000\n");
    building_add_room(scene, (Vec3){0}, (Vec3){10, 3, 6}, -1, -1);
    building_add_wall(scene, (Vec3){5, 0, 0}, (Vec3){0, 0, 6}, 3, -1);
    stage_open(scene->str);
    shoot(0, (Vec3){3.5, 1.5, 2});
    shoot(3, (Vec3){7.5, 1.5, 3});
    for (int band = 0; band < BANDS; band++) {
        double hertz = BAND_HZ[band], heard = octave_db(hertz, 3, 5) - octave_db(hertz, 0, 2);
        double expected = -20 - 10 * log10(1 + pow(hertz / 1000, 4)) +
                          10 * log10(size.y * size.z / (0.1 * surface_of(size)));
        print_message("through a wall at %g Hz: %+.2f dB\n", hertz, heard - expected);
        assert_near(heard, expected, 3);
    }
}

static void open_ground_is_dry_and_a_street_has_its_slap(void **state)
{
    (void)state;
    const Vec3 listener = {0, 1.7, 0}, source = {0, 1.7, -3};
    g_autoptr(GString) scene = begin("mono", listener, "air = no\n");
    building_begin(scene, "town", 0.1, 0.1, 0.1);
    building_add_panel(scene, (Vec3){-500, 0, -500}, (Vec3){1000, 0, 0}, (Vec3){0, 0, 1000});
    stage_open(scene->str);
    shoot(0, source);
    expect_reflection(0, source, (Vec3){0, -1.7, -3}, listener, 0.1);
    assert_true(stage_peak(0, 0.006, 1) == 0);
    assert_string_equal(stage_ask_text(1.1, "/acoustics/decay"), "0 0 0");

    building_add_wall(scene, (Vec3){-9, 0, -60}, (Vec3){0, 0, 120}, 12, -1);
    building_add_wall(scene, (Vec3){14, 0, -60}, (Vec3){0, 0, 120}, 12, -1);
    stage_open(scene->str);
    shoot(0, source);
    expect_reflection(0, source, (Vec3){-18, 1.7, -3}, listener, 0.1);
    expect_reflection(0, source, (Vec3){28, 1.7, -3}, listener, 0.1);
}

// A turned room has no wall along the axes on which the sound is gathered.
static void no_sealed_wall_leaks_however_it_is_turned(void **state)
{
    (void)state;
    for (int i = 0; i < 10 * random_rounds(); i++) {
        double yaw = random_between(0, 360), sine = sin(yaw * M_PI / 180),
               cosine = cos(yaw * M_PI / 180);
        Vec3 right = {cosine, 0, sine}, middle = {random_between(0, 4), 1.5, random_between(0, 4)};
        g_autoptr(GString) scene = begin("mono", vec3_sub(middle, right), "");
        building_begin(scene, "pair", 0.05, 0.05, 0.05);
        g_string_append_printf(scene, "position = %g 0 %g\nrotation = %g\n", middle.x, middle.z,
                               yaw);
        building_add_room(scene, (Vec3){-4, 0, -3}, (Vec3){8, 3, 6}, -1, -1);
        building_add_wall(scene, (Vec3){0, 0, -3}, (Vec3){0, 0, 6}, 3, -1);
        stage_open(scene->str);
        shoot(0, vec3_add(middle, vec3_scale(right, random_between(0.02, 3))));
        shoot(0.1, vec3_sub(middle, vec3_scale(right, 2.5)));
        assert_true(stage_peak(0, 0, 0.09) == 0);
        assert_near(level_db(0, 0.1, 1.7), diffuse_db((Vec3){4, 3, 6}, 0.05), 1.5);
    }
}

// From the middle of one room to that of the next, by way of their doorway.
static void walk_through_door(GArray *places, Vec3 from, Vec3 door, Vec3 to)
{
    Vec3 square = vec3_scale(vec3_unit(vec3_sub(to, from)), 0.6);
    const Vec3 points[] = {from, vec3_sub(door, square), vec3_add(door, square), to};
    for (size_t i = 1; i < G_N_ELEMENTS(points); i++) {
        Vec3 leg = vec3_sub(points[i], points[i - 1]);
        for (int step = 0, steps = (int)round(vec3_length(leg) / 0.05); step < steps; step++) {
            Vec3 place = vec3_add(points[i - 1], vec3_scale(leg, (double)step / steps));
            g_array_append_val(places, place);
        }
    }
}

enum { STOREY = 4 };

static GArray *plan_walk(int rooms)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(Vec3));
    for (int x = 1, z = 1; rooms;) {
        int is_along_x = random_below(2), step = random_below(2);
        int line = (is_along_x ? z : x) + step, room = is_along_x ? x : z;
        double door = building_storey_door(STOREY, line, room, is_along_x);
        if (door < 0)
            continue;
        door += 7 * room + DOOR_WIDTH / 2;
        Vec3 from = {7 * x + 3.5, 1.6, 7 * z + 3.5};
        *(is_along_x ? &z : &x) += 2 * step - 1;
        walk_through_door(places, from,
                          is_along_x ? (Vec3){door, 1.6, 7.0 * line}
                                     : (Vec3){7.0 * line, 1.6, door},
                          (Vec3){7 * x + 3.5, 1.6, 7 * z + 3.5});
        rooms--;
    }
    return places;
}

static const double STEP_SECONDS = 0.04;

static void walk(const GArray *places, const char *bus, const char *sound)
{
    g_autoptr(GString) scene = begin("stereo", g_array_index(places, Vec3, 0), "");
    building_begin(scene, "storey", 0.12, 0.15, 0.2);
    building_add_storey(scene, STOREY);
    g_string_append_printf(
        scene, "[emitter e]\nsound = %s\nloop = yes\nposition = 9 1.2 12\nbus = %s\ndb = -12\n",
        sound, bus);
    stage_open(scene->str);
    for (guint i = 0; i < places->len; i++) {
        Vec3 place = g_array_index(places, Vec3, i);
        stage_send(1 + i * STEP_SECONDS, "/listener/position %g %g %g", place.x, place.y, place.z);
    }
}

// White noise keeps its level over one step to within 0.2 dB.
static void check_walk(const GArray *places, const char *bus)
{
    walk(places, bus, "noise1");
    int jumps = 0, heard = 0;
    double last = 0;
    for (guint i = 0; i < places->len; i++) {
        double from = 1 + i * STEP_SECONDS, until = from + STEP_SECONDS;
        double db = decibels(hypot(stage_rms(0, from, until), stage_rms(1, from, until)));
        jumps += i && db > -80 && fabs(db - last) >= 1;
        heard += db > -80;
        last = db;
    }
    print_message("%d of %d steps change the level by 1 dB\n", jumps, heard);
    assert_true(heard > (int)places->len / 2);
    assert_true(jumps <= heard / 100);
    walk(places, bus, "hum");
    assert_between(stage_click_db(0, 0.9, 1 + places->len * STEP_SECONDS), -INFINITY, NO_CLICK);
}

// For the rooms alone, and then with the straight and the bent sound.
static void on_a_walk_the_level_moves_gently_and_nothing_clicks(void **state)
{
    (void)state;
    g_autoptr(GArray) places = plan_walk(4 * random_rounds());
    check_walk(places, "dry");
    check_walk(places, "wet");
}

static void a_screen_between_the_sound_and_a_surface_takes_its_reflection(void **state)
{
    (void)state;
    g_autoptr(GString) scene = begin("mono", (Vec3){0, 4, 0}, "air = no\n");
    building_begin(scene, "ground", 0.2, 0.2, 0.2);
    building_add_panel(scene, (Vec3){-50, 0, -50}, (Vec3){100, 0, 0}, (Vec3){0, 0, 100});
    building_add_panel(scene, (Vec3){4.5, 1, -1}, (Vec3){0, 2, 0}, (Vec3){0, 0, 2});
    stage_open(scene->str);
    shoot(0.1, (Vec3){6, 4, 0});
    double due = 0.1 + (10 - 6) / SPEED;
    assert_below(stage_peak(0, due - 0.0002, due + 0.0002) / IMPULSE, sqrt(1 - 0.2) / 10 / 10);
    shoot(1, (Vec3){-6, 4, 0});
    expect_reflection(1, (Vec3){-6, 4, 0}, (Vec3){-6, -4, 0}, (Vec3){0, 4, 0}, 0.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_reflections_are_those_of_mirrored_sources),
        cmocka_unit_test(a_reflection_has_the_colour_of_its_surface),
        cmocka_unit_test(a_room_has_the_decay_and_the_level_of_its_size_and_absorption),
        cmocka_unit_test(each_band_has_its_own_decay_and_air_shortens_it),
        cmocka_unit_test(the_next_room_rings_through_its_door_with_its_own_decay),
        cmocka_unit_test(the_next_room_comes_from_its_door_and_stays_there_as_the_head_turns),
        cmocka_unit_test(a_shut_door_keeps_the_hall_out_and_an_open_one_lets_it_in),
        cmocka_unit_test(the_hall_rings_through_its_shut_door),
        cmocka_unit_test(the_next_room_rings_through_a_wall_with_that_walls_colour),
        cmocka_unit_test(open_ground_is_dry_and_a_street_has_its_slap),
        cmocka_unit_test(no_sealed_wall_leaks_however_it_is_turned),
        cmocka_unit_test(on_a_walk_the_level_moves_gently_and_nothing_clicks),
        cmocka_unit_test(a_screen_between_the_sound_and_a_surface_takes_its_reflection),
    };
    return cmocka_run_group_tests(tests, set_up, stage_teardown);
}
