// A dump, applied to the freshly loaded scene, restores the state.

#include <string.h>

#include "daemon/dsp/kernels/block.h"
#include "protocol/osc/message.h"
#include "tests/support/stage.h"

static const char SCENE[] =
    MONO "[curve swell]\ninput = attack_time\npoints = 0 -30, 3 0\n"
         "[curve die]\ninput = release_time\npoints = 0 0, 2 -40\n"
         "[curve by_heat]\ninput = heat\npoints = 0 0, 1 -20\n"
         "[param heat]\nglide = 1.5\nstale = 2.5\nrange = 0 1\n"
         "[sound ramp]\nloop = yes\ncurves = swell die\nrandom_db = -12 0\nrandom_pitch = -3 3\n"
         "[sound pick]\nfile = flat.wav\nfile = ramp.wav\nloop = yes\noffset = random\n"
         "[sound flat]\nloop = yes\ncurves = by_heat\n"
         "[emitter e0]\nsound = ramp\nposition = 3 0 0\ntags = t0\n"
         "[ambience a0]\nsound = flat\npriority = 1\nweight = 0.5\n"
         "[bus side]\n[bus master]\ngain = 0.25\n" // under the limiter, whose state is not kept
         "[reverb hall]\n"
         "[cue pulse]\ndo = /bus/side/gain 0.2 0.4\ndo = /at 0.5 /bus/side/gain 1 0.3\n"
         "do = /at 0.9 /cue/pulse\n";

static void dump_and_restore(const char *scene, double seconds)
{
    g_auto(GStrv) dump = stage_dump(seconds);
    stage_restore(scene, dump);
}

// In these, E is a digit that picks one of several things, G a gain and S a time.
static const char *const MESSAGES[] = {
    "/emitter/eE/spawn ramp tags tE",
    "/emitter/eE/spawn pick 2 1 S bus side tags \"t0 t1\" gain G",
    "/emitter/eE/spawn flat loop 0 pitch -12",
    "/emitter/eE/spawn ramp max_instances 2",
    "/play flat gain G tags tE",
    "/play ramp loop 0 gain G",
    "/emitter/eE*/gain G S",
    "/emitter/eE*/db -9 S db",
    "/emitter/eE*/occlusion G S",
    "/emitter/eE*/pitch S",
    "/emitter/eE*/stop",
    "/emitter/eE*/stop S",
    "/emitter/eE*/kill",
    "/emitter/eE*/play",
    "/emitter/eE*/pause 1",
    "/emitter/e*/pause 0",
    "/emitter/eE*/seek G",
    "/emitter/eE*/teleport S 0 1",
    "/listener/teleport G 0 S",
    "/ambience/aE/spawn flat priority E weight G",
    "/ambience/aE*/weight G S",
    "/ambience/aE*/stop S",
    "/tag/tE/fade G S lerp",
    "/tag/t0/crossfade t1 S",
    "/tag/t1/crossfade t2 S db",
    "/tag/tE/pause 1",
    "/tag/t*/pause 0",
    "/tag/tE/lease S",
    "/bus/world/gain G S linear",
    "/bus/side/mute E",
    "/reverb/hall/weight G S",
    "/param/heat G",
    "/param/heat G S",
    "/curve/by_heat/points 0 -3 slow 1 -30",
    "/clock/tempo 9E",
    "/at S /tag/tE/fade G S",
    "/at bar /tag/tE/gain G",
    "/at beat /param/heat G 0",
    "/cue/pulse",
};

static void send_at_random(GRand *random, double seconds)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *c = MESSAGES[g_rand_int_range(random, 0, G_N_ELEMENTS(MESSAGES))]; *c; c++) {
        if (*c == 'E')
            g_string_append_printf(text, "%d", g_rand_int_range(random, 0, 3));
        else if (*c == 'G' || *c == 'S')
            g_string_append_printf(text, "%.4f",
                                   g_rand_double_range(random, 0.1, *c == 'G' ? 1 : 3));
        else
            g_string_append_c(text, *c);
    }
    stage_send(seconds, "%s", text->str);
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Each is `ADDRESS VALUE`, in order of address.
static void observe(double seconds, GPtrArray *seen)
{
    // An end is noticed at the next tick, or when asked about; wildcards reach it until then.
    stage_send(seconds, "/emitter/*/state | /ambience/*/state");
    stage_replies();
    stage_send(seconds,
               "/emitter/*/level | /emitter/*/state | /ambience/*/level | /reverb/hall/level | "
               "/tag/t0/state | /tag/t1/gain | /param/heat | /status/scheduled");
    g_auto(GStrv) replies = g_strsplit(stage_replies(), "\n", -1);
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (char **reply = replies; **reply; reply++)
        g_ptr_array_add(lines, g_strdup(strchr(*reply, ' ') + 1));
    g_ptr_array_sort(lines, compare_lines);
    g_ptr_array_extend(seen, lines, NULL, NULL);
}

static GPtrArray *observe_what_follows(double from, bool is_on_grid)
{
    GPtrArray *seen = g_ptr_array_new_with_free_func(g_free);
    const double delays[] = {0, 0.31, 0.97, 2.03};
    for (size_t i = 0; i < G_N_ELEMENTS(delays); i++) {
        observe(from + delays[i], seen);
        // What has no name, and each sound's place, show only in the sound itself. That is the
        // same only if the dump was taken on the grid on which the engine smooths a jump.
        if (i > 0 && is_on_grid)
            g_ptr_array_add(seen, g_strdup_printf("rms %g", stage_rms(0, from + delays[i] + 0.01,
                                                                      from + delays[i] + 0.11)));
    }
    return seen;
}

static bool agree(const char *a, const char *b)
{
    size_t name = strcspn(a, " ") + 1;
    double first, second;
    if (strncmp(a, b, name) != 0 || !text_to_number(a + name, &first) ||
        !text_to_number(b + name, &second))
        return !strcmp(a, b);
    return fabs(first - second) <= 1e-4 + first * 1e-3;
}

static void check_one_history(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    stage_open_with(SCENE, (StageOptions){.seed = seed});
    double now = 0;
    for (int i = g_rand_int_range(random, 5, 60); i > 0; i--) {
        send_at_random(random, now);
        now += g_rand_int_range(random, 1, 9600) / (double)STAGE_RATE;
    }
    bool is_on_grid = seed % 2;
    const double segment = (double)segment_frames(STAGE_RATE) / STAGE_RATE;
    now = is_on_grid ? ceil(now / segment) * segment : now;
    g_auto(GStrv) dump = stage_dump(now);
    g_autoptr(GPtrArray) original = observe_what_follows(now, is_on_grid);
    stage_restore(SCENE, dump);
    g_autoptr(GPtrArray) restored = observe_what_follows(0, is_on_grid);
    for (guint i = 0; i < MIN(original->len, restored->len); i++) {
        if (agree(original->pdata[i], restored->pdata[i]))
            continue;
        for (char **line = dump; *line; line++)
            print_error("%s\n", *line);
        fail_msg("seed %u, reading %u: \"%s\" became \"%s\"", seed, i, (char *)original->pdata[i],
                 (char *)restored->pdata[i]);
    }
    assert_int_equal(original->len, restored->len);
}

static void a_dump_at_any_moment_restores_the_same_levels(void **state)
{
    (void)state;
    for (int seed = 1; seed <= 40 * random_rounds(); seed++)
        check_one_history(seed);
}

static void an_untouched_scene_needs_only_its_places(void **state)
{
    (void)state;
    stage_open(MONO "[emitter a]\nsound = flat\nloop = yes\n[tag quiet]\ngain = 0.5\n");
    g_auto(GStrv) dump = stage_dump(2.25);
    g_autofree char *text = g_strjoinv("\n", dump);
    assert_string_equal(
        text, "# earfield score 1\n0 /clock/seek 2 1.5\n0 /emitter/a/resume 0.25 2.25\n# end");
}

static void every_kind_keeps_its_settings(void **state)
{
    (void)state;
    static const char scene[] =
        "[scatter birds]\nsound = blip\n[reverb hall]\n[ambience air]\nsound = flat\n";
    static const char *const settings[] = {
        "/world/speed_of_sound 100",
        "/listener/forward 1 0 0",
        "/listener/up 0 0 1",
        "/sound/hum/rolloff linear",
        "/scatter/birds/interval 20 30",
        "/reverb/hall/box 1 2 3 4 5 6 7",
        "/ambience/air/group outside",
        "/bus/world/lowpass 500",
        "/param/p/address /sensor/1",
        "/clock/beats_per_bar 7",
        "/tracer/min_hit_distance 2",
        "/emitter/x/cone 10 20 0.5",
        "/emitter/x/tags a b",
        "/emitter/x/position 0.125 0 -4",
    };
    stage_open(scene);
    stage_send(0, "/emitter/x/spawn tone loop 1");
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        stage_send(0, "%s", settings[i]);
    dump_and_restore(scene, 0.1);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_auto(GStrv) parts = g_strsplit(settings[i], " ", 2);
        assert_string_equal(stage_ask_text(0, parts[0]), parts[1]);
    }
}

static void an_emitter_that_has_ended_can_be_played_again(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/shot/spawn blip gain 0.25");
    dump_and_restore(MONO, 1);
    assert_true(stage_peak(0, 0, 0.2) == 0);
    stage_send(0.5, "/emitter/shot/play");
    assert_near(stage_gain(0.55), 0.25, 1e-5);
}

static void an_emitter_that_is_leaving_the_scene_does_not_come_back(void **state)
{
    (void)state;
    stage_open(MONO "[emitter far]\nsound = flat\nloop = yes\nposition = 100 0 0\n");
    stage_write_scene(MONO);
    stage_send(0.5, "/server/reload");
    dump_and_restore(MONO, 0.55);
    assert_true(stage_peak(0, 0, 0.2) == 0);
}

static void a_fade_that_a_release_will_cut_short_keeps_its_place(void **state)
{
    (void)state;
    stage_open(SCENE);
    stage_send(4, "/emitter/e0/stop 4");
    stage_send(4.5, "/emitter/e0/stop");
    g_auto(GStrv) dump = stage_dump(5);
    double level = stage_ask(5.5, "/emitter/e0/level");
    stage_restore(SCENE, dump);
    assert_db_near(stage_ask(0.5, "/emitter/e0/level"), level, 0.01);
}

static void what_is_scheduled_keeps_its_cue(void **state)
{
    (void)state;
    static const char scene[] = "[cue c]\ndo = /at 2 /param/p 1\n";
    stage_open(scene);
    stage_send(0, "/cue/c | /at 2 /param/q 1");
    dump_and_restore(scene, 1);
    stage_send(0.5, "/cue/c/stop");
    assert_near(stage_ask(1.5, "/param/p"), 0, 0);
    assert_near(stage_ask(1.5, "/param/q"), 1, 0);
}

static void a_sensor_s_timetagged_message_is_kept(void **state)
{
    (void)state;
    static const char scene[] = "[param p]\naddress = /sensor/x\n";
    stage_open(scene);
    const Message bundle[] = {MESSAGE("/sensor/x", FLOAT_ATOM(0.5)), {.address = "/sensor/other"}};
    control_submit(stage_control(), bundle, 2, 2 * STAGE_RATE, &(Peer){.type = PEER_SCORE});
    dump_and_restore(scene, 1);
    assert_near(stage_ask(0.9, "/param/p"), 0, 0);
    assert_near(stage_ask(1.1, "/param/p"), 0.5, 0);
}

static void scatters_keep_their_time_their_gate_and_their_stop(void **state)
{
    (void)state;
    static const char scene[] =
        MONO "[ambience gate]\nsound = flat\ngain = 0\nweight = 0.25\n"
             "[scatter drips]\nsound = flat\ninterval = 2 2\nrolloff = none\nambience = gate\n"
             "[scatter birds]\nsound = flat\ninterval = 0.1 0.1\n";
    stage_open(scene);
    stage_send(0, "/scatter/birds/stop");
    dump_and_restore(scene, 2.5);
    assert_near(stage_gain(0.1), sqrt(0.25), 1e-4);
    stage_send(0.2, "/scatter/drips/kill | /scatter/drips/due 1.3");
    assert_true(stage_peak(0, 0.25, 0.5) == 0);
    dump_and_restore(scene, 1);
    assert_true(stage_peak(0, 0, 0.49) == 0);
    assert_near(stage_gain(0.6), sqrt(0.25), 1e-4);
}

static void a_nameless_loop_keeps_its_glide(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/play flat loop 1 | /sound/flat/gain 0 4 linear");
    dump_and_restore(MONO, 1);
    assert_near(stage_gain(1), 0.5, 5e-3);
}

static void a_crowd_is_dumped_whole_before_the_sync(void **state)
{
    (void)state;
    enum { CROWD = 2500 };
    stage_open(MONO);
    for (int i = 0; i < CROWD; i++)
        stage_send(0, "/emitter/%d/spawn ramp 500 0 0 loop 1 rolloff linear", i);
    dump_and_restore(MONO, 0.25);
    assert_int_equal((int)stage_ask(0, "/status/emitters"), CROWD);
    assert_near(stage_ask(0, "/emitter/2499/time"), 0.25, 1e-6);
}

static void a_bad_glide_is_refused(void **state)
{
    (void)state;
    stage_open(MONO);
    assert_contains(stage_refuse(0, "/tag/t/underway gain 1"), "KEY FROM SECONDS ELAPSED");
    assert_contains(stage_refuse(0, "/tag/t/underway pause 1 2 1"), "does not glide");
    assert_contains(stage_refuse(0, "/bus/world/underway gain 1 2 -1"), "from 0 up");
    assert_contains(stage_refuse(0, "/bus/world/underway gian 1 2 1"), "gain");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dump_at_any_moment_restores_the_same_levels),
        cmocka_unit_test(an_untouched_scene_needs_only_its_places),
        cmocka_unit_test(every_kind_keeps_its_settings),
        cmocka_unit_test(an_emitter_that_has_ended_can_be_played_again),
        cmocka_unit_test(an_emitter_that_is_leaving_the_scene_does_not_come_back),
        cmocka_unit_test(a_fade_that_a_release_will_cut_short_keeps_its_place),
        cmocka_unit_test(what_is_scheduled_keeps_its_cue),
        cmocka_unit_test(a_sensor_s_timetagged_message_is_kept),
        cmocka_unit_test(scatters_keep_their_time_their_gate_and_their_stop),
        cmocka_unit_test(a_nameless_loop_keeps_its_glide),
        cmocka_unit_test(a_crowd_is_dumped_whole_before_the_sync),
        cmocka_unit_test(a_bad_glide_is_refused),
    };
    return stage_run_tests(tests);
}
