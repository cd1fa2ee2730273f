// Whatever messages and edits came before, a restored dump sounds as the server would have.

#include <string.h>

#include "daemon/dsp/kernels/block.h"
#include "tests/support/stage.h"

enum { HISTORIES = 100, VERSIONS = 3 };

// A scene has one version of each part, and an edit changes one part.
static const char *const PARTS[][VERSIONS] = {
    {MONO, MONO "[server]\nvoices = 200\n", MONO "ceiling = -0.5\n"}, // each needs a new engine
    {"[curve swell]\ninput = attack_time\npoints = 0 -30, 3 0\n",
     "[curve swell]\ninput = attack_time\npoints = 0 -10, 1 0\n",
     "[curve swell]\ninput = heat\npoints = 0 -6, 1 0\n"},
    {"[param heat]\nglide = 1.5\nstale = 2.5\nrange = 0 1\n", "[param heat]\nglide = 0.5\n", ""},
    {"[sound ramp]\nloop = yes\ncurves = swell die\nrandom_db = -12 0\nrandom_pitch = -3 3\n",
     "[sound ramp]\nloop = yes\ncurves = swell\ndb = -4\n", "[sound ramp]\nloop = yes\n"},
    {"[sound flat]\nloop = yes\ncurves = by_heat\n", "[sound flat]\nloop = yes\nbus = extra\n",
     "[sound flat]\nloop = yes\ntags = t2\n"},
    {"[emitter e0]\nsound = ramp\nposition = 3 0 0\ntags = t0\n",
     "[emitter e0]\nsound = flat\ngain = 0.5\n", ""},
    {"", "[emitter e1]\nsound = pick\ntags = t1\n", "[emitter e1]\nsound = pick\ndb = -3\n"},
    {"[ambience a0]\nsound = flat\npriority = 1\nweight = 0.5\n", "[ambience a0]\nsound = flat\n",
     ""},
    {"[path way]\npoints = 1 0 0, 4 0 2, 2 3 -3\n",
     "[path way]\npoints = 2 0 0, 0 0 3, -4 1 0\nclosed = yes\nshape = smooth\n", ""},
    {"", "[listener]\npath = ring\nspeed = 2\n", "[adm]\nradius = 3\n"},
    {"[sound list]\nsounds = blip both gun\nloop = yes\n",
     "[sound list]\nsounds = gun blip both\nloop = yes\norder = shuffle\ncurves = swell die\n",
     "[sound list]\nsounds = both blip\nloop = yes\nswitch = heat\ntail = both\n"},
    {"[sound both]\nsounds = flat ramp\norder = together\n",
     "[sound both]\nsounds = ramp blip\norder = together\nentry = 0.05\nexit = 0.6\n",
     "[sound both]\nsounds = flat\npitch = 5\nmarker = 0.1 here\n"},
    {"[bus side]\n", "[bus side]\ngain = 0.3\nparent = extra\n", ""},
    {"", "[tag t1]\ngain = 0.4\n", "[tag t0]\ndb = -2\n"},
    {"[reverb hall]\n", "[reverb hall]\nweight = 0.5\n", "[reverb hall]\npriority = 2\n"},
    {"[cue pulse]\ndo = /bus/extra/gain 0.2 0.4\ndo = /at 0.5 /bus/extra/gain 1 0.3\n"
     "do = /at 0.9 /cue/pulse\n",
     "[cue pulse]\nsingle = yes\ndo = /tag/t2/gain 0.7\ndo = /at 0.7 /cue/pulse\n",
     "[cue pulse]\ndo = /tag/t2/gain 0.4\n"},
};

static const char UNEDITED[] =
    "[curve die]\ninput = release_time\npoints = 0 0, 2 -40\n"
    "[curve by_heat]\ninput = heat\npoints = 0 0, 1 -20\n"
    "[sound pick]\nfile = flat.wav\nfile = ramp.wav\nloop = yes\noffset = random\n"
    "[sound gun]\nfile = blip.wav\nfile = flat.wav\nrepeat = 0.2 0.4\nrandom_db = -20 -9\ntail = "
    "blip\n"
    "[path ring]\npoints = 3 0 0, 0 0 3, -3 0 0\nclosed = yes\n"
    "[bus extra]\n[bus master]\ngain = 0.1\n"; // under the limiter, whose state is not kept

static char *write_scene(const int *versions)
{
    GString *text = g_string_new(UNEDITED);
    for (size_t part = 0; part < G_N_ELEMENTS(PARTS); part++)
        g_string_append(text, PARTS[part][versions[part]]);
    stage_write_scene(text->str);
    return g_string_free(text, FALSE);
}

// In these, E is a digit that picks one of several things, G a gain and S a time.
static const char *const MESSAGES[] = {
    "/emitter/eE/spawn ramp tags tE",
    "/emitter/eE/spawn pick 2 1 S bus side tags \"t0 t1\" gain G",
    "/emitter/eE/spawn flat loop 0 pitch -12",
    "/emitter/eE/spawn ramp max_instances 2",
    "/emitter/eE/spawn list tags tE",
    "/emitter/eE/spawn gun 2 1 S max_distance 3",
    "/emitter/eE/queue both",
    "/emitter/eE/queue flat",
    "/emitter/eE/next list",
    "/emitter/eE/next both bar",
    "/emitter/eE/next gun beat",
    "/play gun tags tE",
    "/sound/blip/gain G S",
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
    "/listener/position S G 0 S",
    "/listener/path way",
    "/listener/speed -S S",
    "/emitter/eE*/position S 1 -S S",
    "/emitter/eE*/path way",
    "/emitter/eE*/speed S S",
    "/emitter/eE*/along way",
    "/emitter/eE*/box 4 0 0 S S S",
    "/emitter/eE*/param/heat G S",
    "/emitter/eE*/mute E",
    "/play flat path ring path_offset S gain G tags tE",
    "/path/way/closed E",
    "/adm/obj/eE/aed 9E 0 G",
    "/adm/obj/eE/dref G",
    "/bus/extra/pause 1",
    "/bus/*/pause 0",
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
    stage_try(seconds, "%s", text->str); // it may name what an edit has removed
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Each is `ADDRESS VALUE`, in order of address.
static void observe(double seconds, GPtrArray *seen)
{
    // An end is noticed at the next tick, or when asked about; wildcards reach it until then.
    stage_try(seconds, "/emitter/*/state | /ambience/*/state");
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
    int versions[G_N_ELEMENTS(PARTS)] = {0};
    g_autofree char *scene = write_scene(versions);
    stage_open_with(scene, (StageOptions){.seed = seed});
    double now = 0, faded_out = 0;
    for (int i = g_rand_int_range(random, 5, 60); i > 0; i--) {
        if (g_rand_int_range(random, 0, 8)) {
            send_at_random(random, now);
        } else {
            versions[g_rand_int_range(random, 0, G_N_ELEMENTS(PARTS))] =
                g_rand_int_range(random, 0, VERSIONS);
            g_free(scene);
            scene = write_scene(versions);
            stage_try(now, "/server/reload");
            faded_out = now + 0.3; // a dump leaves out what is leaving the scene
        }
        now += g_rand_int_range(random, 1, 9600) / (double)STAGE_RATE;
    }
    now = MAX(now, faded_out);
    bool is_on_grid = seed % 2;
    const double segment = (double)segment_frames(STAGE_RATE) / STAGE_RATE;
    now = is_on_grid ? ceil(now / segment) * segment : now;
    g_auto(GStrv) dump = stage_dump(now);
    g_autoptr(GPtrArray) original = observe_what_follows(now, is_on_grid);
    stage_restore(scene, dump);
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
    for (int seed = 1; seed <= HISTORIES * random_rounds(); seed++)
        check_one_history(seed);
}

static void a_dump_on_a_sound_s_last_frames_keeps_its_queue(void **state)
{
    (void)state;
    for (int frame = -3; frame <= 3; frame++) {
        stage_open(MONO);
        stage_send(0, "/emitter/e/spawn blip pitch -12 | /emitter/e/queue flat");
        g_auto(GStrv) dump = stage_dump(0.2 + (double)frame / STAGE_RATE);
        stage_restore(MONO, dump);
        assert_near(stage_gain(0.5), 1, 1e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dump_at_any_moment_restores_the_same_levels),
        cmocka_unit_test(a_dump_on_a_sound_s_last_frames_keeps_its_queue),
    };
    return stage_run_tests(tests);
}
