// Several outputs: each is the mix that it would be alone.

#include "daemon/acoustics/backend.h"
#include "tests/support/stage.h"

enum { VISITORS = 16, WANDERERS = 6, STEPS = 60, ALL = -1 };
static const double STEP_SECONDS = 0.025, LENGTH = 2;

static const char *const LAYOUTS[] = {"binaural", "stereo", "5.1", "mono", "ambix1"};
static const int WIDTHS[] = {2, 2, 6, 1, 4};

// Zones, a reverb, ducking, an effect, a send and a limiter that has work to do.
static const char TOWN[] =
    "[bus voice]\n[bus echo]\neffects = slap\n"
    "[bus world]\ncurves = duck\neffects = press\n"
    "[effect slap]\ntype = delay\ntime = 0.03\nfeedback = 0.3\n"
    "[effect press]\ntype = compressor\n"
    "[curve duck]\ninput = voice.level\npoints = -40 0, -10 -12\n"
    "[reverb hall]\nsphere = 0 0 0 4\ndecay = 0.7\n"
    "[ambience wind]\nsound = noise1\ndb = -20\n"
    "[ambience cave]\nsound = noise2\ndb = -20\npriority = 1\nsphere = 4 0 0 3\n"
    "[path loop]\npoints = 9 0 0, 0 0 9, -9 0 0, 0 0 -3\nclosed = yes\nshape = smooth\n"
    "[emitter brook]\nsound = noise2\nloop = yes\nalong = loop\ndb = -20\n"
    "[emitter tram]\nsound = hum\nloop = yes\npath = loop\nspeed = 9\nbox = 0 0 0 1 1 3\n"
    "[emitter guide]\nsound = tone\nloop = yes\nposition = -3 0 2\nbus = voice\n"
    "max_distance = 7\npitch = 0.3\n"
    "[emitter horn]\nsound = hum44\nloop = yes\nposition = 2 0 2\ndb = 18\n"
    "max_distance = 5\nreverb = 0.5\nsend/echo = 0.4\n";

static const char WALLS[] =
    "[geometry ground]\nbox = 0 -1.5 0 40 0 40\n"
    "[geometry hut]\nbox = -3 0 -1 4 3 4 20\nmaterial = wood\n"
    "[geometry fence]\nbox = 3 -0.3 0.5 0.2 2.4 7\nmaterial = glass\n"
    "[geometry crate]\nbox = 0 -0.5 4 2 2 1 45\n"
    "[ambience draught]\nsound = hum\ngroup = indoors\nweight_param = indooriness\n";
static bool has_walls;

static void open_town(int only)
{
    g_autoptr(GString) scene = g_string_append(g_string_new(TOWN), has_walls ? WALLS : "");
    for (int i = 0; i < VISITORS; i++) {
        g_autofree char *name = i && only == ALL ? g_strdup_printf(" v%d", i) : g_strdup("");
        if (only == ALL || only == i)
            g_string_append_printf(scene, "[listener%s]\n[output%s]\nlayout = %s\n", name, name,
                                   LAYOUTS[i % G_N_ELEMENTS(LAYOUTS)]);
    }
    stage_open(scene->str);
}

static void walk(int visitor, int only, double time)
{
    g_autofree char *name =
        visitor && only == ALL ? g_strdup_printf("v%d", visitor) : g_strdup("main");
    double angle = visitor + time * (visitor % 3) * 0.7, radius = 1 + 0.6 * visitor;
    stage_send(time, "/listener/%s/position %g 0 %g | /listener/%s/rotation %g", name,
               radius * cos(angle), radius * sin(angle), name,
               40 * visitor + 60 * time * (visitor % 2));
}

static void play_town(int only)
{
    open_town(only);
    for (int step = 0; step < STEPS; step++) {
        double time = step * STEP_SECONDS;
        for (int i = 0; i < VISITORS; i++)
            if (only == ALL || only == i)
                walk(i, only, time);
        for (int i = 0; i < WANDERERS; i++)
            stage_send(time,
                       step ? "/emitter/w%d/position %g 1 %d"
                            : "/emitter/w%d/spawn noise1 %g 1 %d loop 1 doppler 1 pitch 2 "
                              "max_distance 9 db -12",
                       i, (i % 2 ? 1 : -1) * (8 - 10 * time), i - 3);
        if (step % 7 == 3)
            stage_send(time + 0.001, "/play hum44 %d 0 -2 reverb 1 lowpass 3000", step / 5 - 6);
        if (step == 20 || step == 26)
            stage_send(time + 0.002, "/emitter/w1/pause %d | /emitter/w2/seek 0.5", step == 20);
        if (step == 40)
            stage_send(time + 0.003,
                       "/emitter/w3/loop 0 | /emitter/w4/bus echo | /emitter/w5/stop 0.1");
    }
}

static void each_of_sixteen_outputs_is_as_it_would_be_alone(void **state)
{
    (void)state;
    play_town(ALL);
    g_autoptr(GPtrArray) together = g_ptr_array_new_with_free_func(g_free);
    for (int channel = 0; channel < stage_channels(); channel++)
        g_ptr_array_add(together, stage_copy(channel, 0, LENGTH));
    double worst = -INFINITY;
    for (int i = 0, first = 0; i < VISITORS; first += WIDTHS[i++ % G_N_ELEMENTS(WIDTHS)]) {
        play_town(i);
        assert_between(stage_rms(0, 0, LENGTH), 1e-3, 1);
        for (int channel = 0; channel < stage_channels(); channel++)
            worst = fmax(worst,
                         stage_difference_db(together->pdata[first + channel], channel, 0, LENGTH));
    }
    print_message("the worst difference is %.0f dB\n", worst);
    assert_below(worst, -100);
}

static void so_it_is_among_walls_which_each_listener_hears_for_itself(void **state)
{
    if (!backend_is_present(NULL))
        skip();
    has_walls = true;
    each_of_sixteen_outputs_is_as_it_would_be_alone(state);
    has_walls = false;
    stage_open(MONO "[listener]\nposition = 50 0 0\n"
                    "[listener hut]\nposition = 9 0 0\nfocus = 0 0 0\n[output hut]\n"
                    "[geometry hut]\nbox = 0 0 0 4 3 4\n"
                    "[emitter a]\nsound = flat\nrolloff = none\nposition = 1 0 0\n");
    assert_near(decibels(stage_ask(0.5, "/emitter/a/level")), -18, 0.01);
    assert_near(stage_ask(0.5, "/param/indooriness"), 0, 0);
    stage_send(0.5, "/output/hut/get /emitter/a/level | /output/hut/get /param/indooriness");
    stage_send(0.6, "/server/sync");
    const char *replies = stage_replies();
    assert_contains(replies, "/emitter/a/level 1\n");
    assert_contains(replies, "/param/indooriness 1\n");
}

#define TWO_ROOMS MONO "[output annex]\nlayout = mono\n[listener annex]\nposition = 100 0 0\n"

static void an_overload_and_a_reverb_change_no_sample_in_another_room(void **state)
{
    (void)state;
    const char *scene = TWO_ROOMS "[reverb hall]\nsphere = 0 0 0 10\n"
                                  "[emitter a]\nsound = hum44\nloop = yes\noutputs = annex\n";
    stage_open(scene);
    g_autofree float *alone = stage_copy(1, 0, 1);
    stage_open(scene);
    stage_send(0.1, "/play noise1 0 0 -1 db 24 reverb 4 max_distance 20");
    assert_between(stage_ask(0.5, "/output/reduction"), 10, 60);
    assert_near(stage_ask(0.5, "/output/annex/reduction"), 0, 0);
    assert_memory_equal(alone, stage_audio(1, 0, 1), STAGE_RATE * sizeof(float));
}

static void outputs_and_speakers_say_where_a_sound_plays(void **state)
{
    (void)state;
    stage_open(MONO "[output annex]\n[speaker annex.right]\ngain = 0.5\n"
                    "[speaker far]\noutput = yard\nposition = 0 0 -1\n[output yard]\n");
    assert_int_equal(stage_channels(), 4);
    stage_send(0, "/emitter/a/spawn hum loop 1 outputs yard");
    assert_near(stage_peak(0, 0, 0.1) + stage_peak(1, 0, 0.1), 0, 0);
    assert_near(stage_peak(3, 0, 0.1), 0.5, 1e-3);
    stage_send(0.2, "/emitter/a/outputs main");
    assert_near(stage_peak(0, 0.3, 0.4), 0.5, 1e-3);
    assert_near(stage_peak(3, 0.3, 0.4), 0, 0);
    assert_below(fmax(stage_click_db(0, 0.1, 0.4), stage_click_db(3, 0.1, 0.4)), NO_CLICK);
    stage_send(0.5, "/emitter/a/kill | /play hum speakers annex.right");
    assert_near(stage_peak(2, 0.6, 0.7), 0.25, 1e-3);
    assert_near(stage_peak(0, 0.6, 0.7) + stage_peak(1, 0.6, 0.7) + stage_peak(3, 0.6, 0.7), 0, 0);
}

static void stems_add_up_to_the_mix_and_follow_the_gains_above_them(void **state)
{
    (void)state;
    stage_open(MONO "[bus music]\ncurves = duck\n[bus voice]\nparent = world\n"
                    "[curve duck]\ninput = voice.level\npoints = -40 0, -20 -12\n"
                    "[output score]\nlayout = mono\nbuses = music\n"
                    "[output rest]\nlayout = mono\nbuses = world voice\n");
    stage_send(0, "/emitter/m/spawn hum loop 1 bus music db -6 | /bus/master/db -6");
    stage_send(0.3, "/play tone bus voice db -6 | /bus/world/db -3 0.2");
    stage_send(1, "/bus/master/mute 1");
    assert_db_near(stage_amplitude(1, 100, 0.1, 0.2), 0.5 * pow(10, -12 / 20.0), 0.01);
    assert_db_near(stage_amplitude(1, 100, 0.8, 0.9), 0.5 * pow(10, -24 / 20.0), 0.01);
    assert_below(stage_amplitude(1, 1000, 0.8, 0.9), 1e-6);
    g_autofree float *sum = stage_copy(1, 0, 1.2);
    for (int i = 0; i < 1.2 * STAGE_RATE; i++)
        sum[i] += stage_audio(2, 0, 1.2)[i];
    assert_below(stage_difference_db(sum, 0, 0, 1.2), -120);
    assert_near(stage_peak(1, 1.1, 1.2) + stage_peak(2, 1.1, 1.2), 0, 0);

    stage_send(2, "/bus/master/mute 0");
    assert_contains(stage_ask_text(2.1, "/output/rest/get /emitter/m/explain"),
                    "silent: output rest");
    stage_send(2.2, "/output/rest/buses master");
    assert_db_near(stage_amplitude(2, 100, 2.3, 2.4), stage_amplitude(0, 100, 2.3, 2.4), 0.001);
    assert_below(stage_click_db(2, 2.1, 2.4), NO_CLICK);
}

static void a_stem_has_main_s_layout_unless_it_says(void **state)
{
    (void)state;
    for (int i = 0; i < STAGE_RIGS; i++) {
        g_autofree char *rig = stage_rig(i);
        g_autofree char *scene =
            g_strconcat(rig, "[speaker low]\nsubwoofer = yes\n[bus music]\n",
                        "[output a]\nbuses = world\n[output b]\nbuses = music\n", NULL);
        stage_open(scene);
        stage_send(0, "/play noise1 1 2 -3 | /play pair bus music gain 0.2");
        const Section *speaker = control_scene(stage_control())->sections[KIND_SPEAKER]->pdata[0];
        const char *first = speaker->name;
        stage_send(0, "/play pair bus music gain 0.1 channels low,%s", first);
        stage_send(0, "/play tone 2 0 0 gain 0.1 speakers %s", first);
        int count = stage_channels() / 3;
        assert_int_equal(stage_channels(), 3 * count);
        for (int channel = 0; channel < count; channel++) {
            g_autofree float *sum = stage_copy(count + channel, 0, 0.1);
            for (int at = 0; at < STAGE_RATE / 10; at++)
                sum[at] += stage_audio(2 * count + channel, 0, 0.1)[at];
            assert_below(stage_difference_db(sum, channel, 0, 0.1), -120);
        }
    }
}

static void an_output_that_is_like_another_has_its_speakers_and_listeners(void **state)
{
    (void)state;
#define ANNEX                                               \
    "[listener annex]\nposition = 50 0 0\n[output annex]\n" \
    "[speaker annex.west]\npolar = -90 0 1\n[speaker east]\noutput = annex\npolar = 90 0 1\n"
    stage_open(MONO "[speaker copy.east]\ngain = 0.5\n" ANNEX "[output copy]\nlike = annex\n");
    stage_send(0, "/play tone 51 0 0 | /play hum 49 0 0");
    assert_int_equal(stage_channels(), 5);
    assert_db_near(stage_amplitude(3, 100, 0.1, 0.2), 0.5, 0.01);
    assert_db_near(stage_amplitude(4, 1000, 0.1, 0.2), 0.25, 0.01);
    assert_string_equal(stage_ask_text(0.3, "/speaker/copy.west/output"), "copy");

    assert_contains(stage_faults("[output a]\nlike = a\n"), ":2: like: an output can copy only");
    assert_contains(stage_faults("[output]\nlike = b\n[output b]\n"), ":2: like: an output can");
    assert_contains(stage_faults("[output a]\nlike = mian\n"), ":2: unknown output");
}

static void an_ambience_takes_no_share_where_it_does_not_play(void **state)
{
    (void)state;
    stage_open(TWO_ROOMS "[ambience hall]\nsound = flat\noutputs = main\n"
                         "[ambience yard]\nsound = flat\nspeakers = annex.centre\n");
    assert_near(stage_sample(0, 0.1), 0.5, 1e-6);
    assert_near(stage_sample(1, 0.1), 0.5, 1e-6);
    stage_send(0.2, "/ambience/storm/spawn flat priority 1 gain 0.5 outputs annex");
    assert_near(stage_sample(0, 0.3), 0.5, 1e-6);
    assert_near(stage_sample(1, 0.3), 0.25, 1e-6);
    stage_send(0.4, "/ambience/storm/outputs main");
    assert_near(stage_sample(0, 0.5), 0.25, 1e-6);
    assert_near(stage_sample(1, 0.5), 0.5, 1e-6);
}

static void an_output_has_a_volume_and_a_mute_which_leave_its_speakers_trims_alone(void **state)
{
    (void)state;
    const char *scene = MONO "[output annex]\nlayout = mono\ngain = 0.5\n"
                             "[speaker annex.centre]\ngain = 0.5\n"
                             "[emitter a]\nsound = hum\nloop = yes\n";
    stage_open(scene);
    assert_near(stage_amplitude(1, 100, 0, 0.1), 0.125, 1e-5);
    stage_send(0.2, "/output/annex/mute 1");
    assert_near(stage_peak(1, 0.25, 0.3), 0, 0);
    assert_contains(stage_ask_text(0.35, "/output/annex/get /emitter/a/explain"),
                    "output is muted");
    stage_send(0.4, "/output/annex/mute 0 | /output/annex/gain 1.5 2 linear");
    assert_near(stage_amplitude(1, 100, 1.35, 1.45), 0.25, 0.002);
    assert_below(stage_click_db(1, 0.1, 1.5), NO_CLICK);
    assert_near(stage_amplitude(0, 100, 0.1, 1.5), 0.5, 1e-5);

    stage_send(1.7, "/output/mute 1 | /output/crossover 120 5");
    g_auto(GStrv) dump = stage_dump(1.8);
    stage_restore(scene, dump);
    assert_near(stage_peak(0, 0, 1), 0, 0);
    assert_near(stage_amplitude(1, 100, 1, 1.1), 0.375, 1e-5);
}

static void get_answers_as_that_output_hears_it(void **state)
{
    (void)state;
    stage_open(TWO_ROOMS "[ambience cave]\nsound = hum\nsphere = 100 0 0 5\n"
                         "[emitter a]\nsound = flat\nloop = yes\nposition = 96 0 0\n");
    assert_near(stage_ask(0.1, "/emitter/a/level"), 1 / 96.0, 1e-6);
    assert_near(stage_ask(0.1, "/output/annex/get /emitter/a/level"), 0.25, 1e-6);
    stage_send(0.1, "/output/*/get /ambience/*/level | /output/get /listener/annex/position");
    const char *replies = stage_replies();
    assert_contains(replies, "/output/main/get /ambience/cave/level 0\n");
    assert_contains(replies, "/output/annex/get /ambience/cave/level 1\n");
    assert_contains(replies, "/output/get /listener/annex/position 100 0 0\n");
    assert_contains(stage_refuse(0.1, "/output/annex/get /emitter/a/kill"), "verb");
    assert_contains(stage_refuse(0.1, "/output/annex/get /emitter/b/level"), "unknown emitter");
    assert_contains(stage_refuse(0.1, "/output/anex/get /emitter/a/level"), "annex");
    assert_int_equal(stage_ask(0.1, "/status/voices"), 2);
}

static void get_replies_as_it_was_spelt(void **state)
{
    (void)state;
    stage_open("[output Annex]\n[emitter a]\nsound = flat\n");
    stage_send(0, "/output/ANNEX/get /emitter/*/level | /output/annex/get /emitter/a/db | "
                  "/output/A*/get /emitter/a/gain");
    stage_send(0.1, "/server/sync");
    const char *replies = stage_replies();
    assert_contains(replies, "/output/ANNEX/get /emitter/a/level 1\n");
    assert_contains(replies, "/output/annex/get /emitter/a/db 0\n");
    assert_contains(replies, "/output/Annex/get /emitter/a/gain 1\n");
}

static void an_emitter_competes_once_at_its_loudest(void **state)
{
    (void)state;
    stage_open(TWO_ROOMS "[server]\nvoices = 1\n");
    stage_send(0, "/emitter/near/spawn flat 4 0 0 loop 1 | /emitter/far/spawn flat 98 0 0 loop 1");
    assert_near(stage_gain(0.1), 1 / 98.0, 1e-5);
    assert_near(2 * stage_sample(1, 0.1), 0.5, 1e-5);
}

static void doppler_is_each_listeners_and_cuts_no_sound_short(void **state)
{
    (void)state;
    stage_open(TWO_ROOMS);
    stage_send(0, "/emitter/car/spawn tone 80 0 0 doppler 1 rolloff none");
    for (int i = 1; i <= 72; i++)
        stage_send(i / 60.0, "/emitter/car/position %g 0 0", 80 - i / 2.0);
    assert_near(stage_hertz(0, 0.6, 0.8), 1000 * 343.5 / (343.5 - 30), 2);
    assert_near(stage_hertz(1, 0.6, 0.8), 1000 * 343.5 / (343.5 + 30), 2);
    // It ends at about 0.92 s for the one, and 1.08 s for the other.
    assert_near(stage_peak(0, 0.96, 1.2), 0, 1e-6);
    assert_near(stage_peak(1, 1.04, 1.05), 0.5, 0.01);
    assert_contains(stage_ask_text(1.5, "/emitter/car/state"), "stopped");
}

static void what_messages_set_survives_a_dump_and_a_listener_that_leaves(void **state)
{
    (void)state;
    stage_open(TWO_ROOMS "[listener spare]\nposition = 2 0 0\n");
    stage_send(0,
               "/emitter/a/spawn flat 0 0 0 loop 1 outputs annex | /output/annex/listeners spare");
    stage_send(0, "/listener/spare/focus 4 0 0");
    assert_near(2 * stage_sample(1, 0.1), 0.25, 1e-5);
    g_auto(GStrv) dump = stage_dump(0.2);
    stage_restore(TWO_ROOMS "[listener spare]\nposition = 2 0 0\n", dump);
    assert_near(2 * stage_sample(1, 0.1), 0.25, 1e-5);
    assert_near(stage_gain(0.1), 0, 0);
    stage_write_scene(TWO_ROOMS);
    stage_send(0.2, "/server/reload");
    assert_string_equal(stage_ask_text(0.3, "/output/annex/listeners"), "annex");
    assert_near(2 * stage_sample(1, 0.4), 0.01, 1e-5);
}

static void what_was_spawned_for_an_output_ends_when_that_leaves(void **state)
{
    (void)state;
    stage_open(TWO_ROOMS);
    stage_send(
        0, "/emitter/a/spawn flat loop 1 outputs annex | /ambience/b/spawn flat outputs annex | "
           "/play flat loop 1 channels annex.centre | /play flat loop 1 speakers annex.centre | "
           "/emitter/both/spawn flat loop 1 gain 0.125 outputs annex,main");
    assert_near(stage_gain(0.1), 0.125, 1e-6);
    stage_write_scene(MONO);
    stage_send(0.2, "/server/reload");
    assert_near(stage_peak(0, 0.1, 0.6), 0.0625, 1e-6);
    assert_near(stage_gain(0.6), 0.125, 1e-6);
    assert_near(stage_peak(1, 0.4, 0.6), 0, 0);
    assert_near(stage_ask(0.7, "/status/emitters"), 1, 0);
}

static void containers_can_leave_in_the_reload_that_changes_the_outputs(void **state)
{
    (void)state;
    const char *stays = "[sound turns]\nsounds = flat blip\norder = sequence\nloop = yes\n"
                        "[sound once]\nsounds = flat\n";
    g_autofree char *before = g_strconcat(
        TWO_ROOMS "[emitter a]\nsound = turns\nposition = 1 0 0\n[emitter b]\nsound = once\n"
                  "[emitter c]\nsound = once\nbus = old\n[bus old]\n[sound old]\nsounds = flat\n",
        stays, NULL);
    g_autofree char *after =
        g_strconcat(MONO "[emitter c]\nsound = turns\ngain = 0\n", stays, NULL);
    stage_open(before);
    stage_send(0, "/play old 1 0 0 loop 1 | /play turns outputs annex");
    assert_between(stage_gain(0.1), 1, 2);
    stage_write_scene(after);
    stage_send(0.2, "/server/reload");
    assert_near(stage_peak(0, 0.4, 0.5), 0, 0);
    assert_near(stage_ask(0.6, "/status/emitters"), 1, 0);
}

static void a_render_does_not_click_when_an_output_leaves(void **state)
{
    (void)state;
    stage_open(TWO_ROOMS);
    stage_send(0, "/play hum loop 1");
    stage_write_scene(MONO);
    stage_send(0.2, "/server/reload");
    assert_below(fmax(stage_click_db(0, 0.1, 0.4), stage_click_db(1, 0.1, 0.4)), NO_CLICK);
    assert_db_near(stage_amplitude(0, 100, 0.3, 0.4), 0.5, 0.01);
}

static void faults_of_outputs_name_their_place(void **state)
{
    (void)state;
    assert_contains(stage_faults("[output out]\n"), ":1: the ports out_1");
    assert_contains(stage_faults("\n[output Layout]\n"), ":2: \"Layout\" is a key of [output]");
    assert_contains(stage_faults("[output All]\n"), ":1: `--output all` means every output");
    g_autofree char *long_name = g_strdup_printf("[output %0129d]\n", 0);
    assert_contains(stage_faults(long_name), "at most 128 bytes");
    assert_contains(stage_faults("[listener up]\n"), "is a key of [listener]");
    assert_contains(stage_faults("[output a]\n[output a]\n"), "already at line 1");
    assert_contains(stage_faults("[output a]\nlisteners = b\n"), ":2: unknown listener");
    assert_contains(stage_faults("[speaker s]\noutput = b\nposition = 1 0 0\n"),
                    ":2: unknown output");
    assert_contains(stage_faults("[output a]\n[speaker a.middle]\n"), "its first is a.left");
    assert_contains(stage_faults("[output a]\n[speaker left]\noutput = a\nposition = 1 0 0\n"),
                    "is a channel of the output main");
    g_autoptr(GString) scene = g_string_new(NULL);
    for (int i = 1; i <= 16; i++)
        g_string_append_printf(scene, "[output o%d]\nlayout = ambix3\n", i);
    assert_contains(stage_faults(scene->str), ":31: with this output there are 258 channels");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_of_sixteen_outputs_is_as_it_would_be_alone),
        cmocka_unit_test(so_it_is_among_walls_which_each_listener_hears_for_itself),
        cmocka_unit_test(an_overload_and_a_reverb_change_no_sample_in_another_room),
        cmocka_unit_test(outputs_and_speakers_say_where_a_sound_plays),
        cmocka_unit_test(stems_add_up_to_the_mix_and_follow_the_gains_above_them),
        cmocka_unit_test(a_stem_has_main_s_layout_unless_it_says),
        cmocka_unit_test(an_output_that_is_like_another_has_its_speakers_and_listeners),
        cmocka_unit_test(an_ambience_takes_no_share_where_it_does_not_play),
        cmocka_unit_test(an_output_has_a_volume_and_a_mute_which_leave_its_speakers_trims_alone),
        cmocka_unit_test(get_answers_as_that_output_hears_it),
        cmocka_unit_test(get_replies_as_it_was_spelt),
        cmocka_unit_test(an_emitter_competes_once_at_its_loudest),
        cmocka_unit_test(doppler_is_each_listeners_and_cuts_no_sound_short),
        cmocka_unit_test(what_messages_set_survives_a_dump_and_a_listener_that_leaves),
        cmocka_unit_test(what_was_spawned_for_an_output_ends_when_that_leaves),
        cmocka_unit_test(containers_can_leave_in_the_reload_that_changes_the_outputs),
        cmocka_unit_test(a_render_does_not_click_when_an_output_leaves),
        cmocka_unit_test(faults_of_outputs_name_their_place),
    };
    return stage_run_tests(tests);
}
