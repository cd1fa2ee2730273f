// Materials, and geometry that messages make, as a sound behind a boundless wall shows them.
#include "daemon/acoustics/backend.h"
#include "daemon/acoustics/trace.h"
#include "tests/support/stage.h"

#define RADIO MONO "[emitter radio]\nsound = tone\nloop = yes\nrolloff = none\nposition = 0 0 -4\n"
#define WALL "0 0 -2 4000 4000 0.2"
#define SHEET "-4000 -2000 -3 4000 -2000 -3 0 4000 -3"

#define assert_radio_db(seconds, db) \
    assert_near(decibels(stage_ask(seconds, "/emitter/radio/level")), db, 0.01)

static void open_level(const char *scene)
{
    if (!backend_is_present(NULL))
        skip();
    stage_open(scene);
}

static void write_wall(const char *object, const char *material)
{
    g_autofree char *text = g_strdup_printf(
        "o %s\nusemtl %s\nv -4000 -2000 -2\nv 4000 -2000 -2\nv 0 4000 -2\nf 1 2 3\n", object,
        material);
    assert_true(g_file_set_contents(soundfile_path("named.obj"), text, -1, NULL));
}

static double db_through(const char *object, const char *material, const char *more)
{
    write_wall(object, material);
    g_autofree char *scene = g_strconcat(RADIO "[geometry g]\nfile = named.obj\n", more, NULL);
    open_level(scene);
    return decibels(stage_ask(0.1, "/emitter/radio/level"));
}

static void a_face_takes_the_material_that_its_names_match(void **state G_GNUC_UNUSED)
{
    assert_near(db_through("wall", "paint", ""), -18, 0.01);
    assert_near(db_through("wall", "Red_BRICK.001", ""), -47, 0.01);
    assert_near(db_through("GlassPane", "paint", ""), -31, 0.01);
    assert_near(db_through("GlassPane", "brick", ""), -47, 0.01);
    assert_near(db_through("wall", "paint", "material = plaster\n"), -40, 0.01);
    assert_near(db_through("wall", "brick", "material = plaster\n"), -47, 0.01);
    // A covering has no transmission of its own.
    assert_near(db_through("wall", "carpet", "material = concrete\n"), -52, 0.01);
    assert_near(db_through("wall", "oak", "[material glass]\nmatch = oak\n"), -31, 0.01);
    assert_near(db_through("wall", "old_brick", "[material old]\ntransmission = -1 -2 -3\n"), -2,
                0.01);
}

static void a_geometrys_own_loss_beats_only_what_is_built_in(void **state G_GNUC_UNUSED)
{
    assert_near(db_through("wall", "brick", "lowpass = 300\n"), -18, 0.01);
    assert_near(db_through("wall", "brick", "db = -7\n[material brick]\ntransmission = -1 -2 -3\n"),
                -2, 0.01);
    assert_near(db_through("wall", "brick", "db = -7\n"), -7, 0.01);
    stage_send(0.2, "/material/brick/transmission -4 -5 -6");
    assert_radio_db(0.5, -5);
}

static void messages_make_change_and_end_geometry(void **state G_GNUC_UNUSED)
{
    open_level(RADIO);
    assert_contains(stage_refuse(0, "/geometry/a/db -6"), "unknown geometry");
    stage_send(0.1, "/geometry/a/box " WALL " | /geometry/a/db -6");
    assert_radio_db(0.4, -6);
    stage_send(0.4, "/geometry/a/box 0 0 2 4000 4000 0.2");
    assert_radio_db(0.7, 0);
    assert_string_equal(stage_ask_text(0.7, "/geometry/a/box"), "0 0 2 4000 4000 0.2");
    stage_send(0.7, "/geometry/a/triangles " SHEET);
    assert_radio_db(1, -6);
    stage_send(1, "/geometry/b/box 0 0 -2 0.2 4000 4000 90 | /geometry/b/material glass");
    assert_radio_db(1.3, -37);
    stage_send(1.3, "/geometry/a/remove");
    assert_radio_db(1.6, -31);
    assert_contains(stage_refuse(1.6, "/geometry/a/db -6"), "unknown geometry");
    stage_send(1.6, "/server/reset");
    assert_radio_db(1.9, 0);
    assert_contains(stage_refuse(1.9, "/geometry/b/triangles " SHEET " 1"), "1 too many");
}

static void what_messages_made_survives_a_dump_and_a_reload(void **state G_GNUC_UNUSED)
{
    const char *scene = RADIO "[geometry own]\nbox = 0 0 -1 4000 4000 0.1\ndb = -20\n";
    open_level(scene);
    stage_send(0, "/geometry/own/remove | /geometry/a/box " WALL " | /geometry/a/db -6");
    stage_send(0, "/geometry/b/triangles " SHEET " | /geometry/b/db -3");
    assert_radio_db(0.3, -9);
    g_auto(GStrv) dump = stage_dump(0.3);
    stage_restore(scene, dump);
    assert_radio_db(0.01, -9);

    stage_write_scene(RADIO "[geometry own]\nbox = 0 0 -1 4000 4000 0.1\ndb = -30\n"
                            "[world]\nunits_per_metre = 1.1\n");
    stage_send(0.1, "/server/reload");
    assert_radio_db(1, -9);
    stage_write_scene(RADIO "[geometry own]\nbox = 0 0 -1 4000 4000 0.2\ndb = -30\n");
    stage_send(1, "/server/reload");
    assert_radio_db(2, -39);
}

static void an_edit_of_any_line_of_triangles_applies(void **state G_GNUC_UNUSED)
{
#define FIRST_LINE RADIO "[geometry g]\ntriangles = 0 0 1 1 0 1 0 1 1\n"
    open_level(FIRST_LINE);
    assert_radio_db(0.1, 0);
    stage_write_scene(FIRST_LINE "triangles = " SHEET "\n");
    stage_send(0.1, "/server/reload");
    assert_radio_db(1, -18);
}

static void a_rotation_glides_and_goes_on_after_a_dump(void **state G_GNUC_UNUSED)
{
    // The wall has turned out of the way at 90 degrees, and is behind the listener after that.
    const char *scene = RADIO "[geometry g]\nbox = " WALL "\n";
    open_level(scene);
    stage_send(0, "/geometry/g/rotation 120 0 0 4");
    assert_string_equal(stage_ask_text(1, "/geometry/g/rotation"), "30 0 0");
    assert_radio_db(1.5, -18);
    g_auto(GStrv) dump = stage_dump(1.5);
    assert_radio_db(3, 0);
    stage_restore(scene, dump);
    assert_radio_db(0.1, -18);
    assert_near(stage_ask(1.5, "/geometry/g/rotation"), 90, 0.01);
    assert_radio_db(1.6, 0);

    stage_send(2, "/geometry/g/rotation 5 0 0 2");
    assert_near(stage_ask(3, "/geometry/g/rotation"), 55, 0.01);
    stage_send(3, "/geometry/g/rotation 180");
    assert_near(stage_ask(3.5, "/geometry/g/rotation"), 180, 0);
    stage_send(4, "/geometry/g/rotation 90 0 0 9");
    stage_send(4.1, "/server/reset");
    assert_near(stage_ask(4.2, "/geometry/g/rotation"), 0, 0);
    assert_radio_db(4.5, -18);
}

static void past_a_limit_geometry_is_refused(void **state G_GNUC_UNUSED)
{
    open_level(RADIO);
    for (int i = 0; i < GEOMETRIES_MAX; i++)
        stage_send(0, "/geometry/%d/box %d 9 9 1 1 1", i, 2 * i);
    assert_contains(stage_refuse(0, "/geometry/more/box " WALL), "at most 16384 geometries");
    stage_send(0, "/geometry/7/remove");
    stage_send(0, "/geometry/more/box " WALL);
    assert_radio_db(0.3, -18);

    g_autoptr(GString) many = g_string_new(NULL);
    for (int i = 0; i <= SENT_TRIANGLES_MAX / GEOMETRIES_MAX; i++)
        g_string_append(many, " 0 9 0 1 9 0 0 9 1");
    assert_contains(stage_refuse(0.3, "/geometry/*/triangles%s", many->str), "262144 triangles");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_takes_the_material_that_its_names_match),
        cmocka_unit_test(a_geometrys_own_loss_beats_only_what_is_built_in),
        cmocka_unit_test(messages_make_change_and_end_geometry),
        cmocka_unit_test(what_messages_made_survives_a_dump_and_a_reload),
        cmocka_unit_test(an_edit_of_any_line_of_triangles_applies),
        cmocka_unit_test(a_rotation_glides_and_goes_on_after_a_dump),
        cmocka_unit_test(past_a_limit_geometry_is_refused),
    };
    return stage_run_tests(tests);
}
