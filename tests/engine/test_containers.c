// Sounds made of sounds: orders, switches, layers, repeats and tails.

#include <string.h>

#include "daemon/model/dice.h"
#include "tests/support/joining.h"

#define RELEASE "[curve out]\ninput = release_time\npoints = 0 0, 0.5 -48\n"
#define TICK_TOCK                                                                               \
    "[sound tick]\nfile = a.wav\nexit = 0.02\n[sound tock]\nfile = a.wav\nentry = 0.1\nexit = " \
    "0.13\n"
#define GUN "[sound gun]\nsounds = a\nrepeat = 0.0666666667\ntail = c\n"

// Plays it once a second, and spells out which files were heard.
static const char *play_often(const char *sound, int times)
{
    static char heard[64];
    memset(heard, 0, sizeof heard);
    for (int i = 0; i < times; i++)
        stage_send(i, "/play %s", sound);
    for (int i = 0; i < times; i++)
        heard[i] = joining_identify(i);
    return heard;
}

static void assert_never_twice(const char *heard)
{
    assert_null(strchr(heard, '?'));
    for (; heard[1]; heard++)
        assert_int_not_equal(heard[0], heard[1]);
}

static void each_start_plays_what_the_order_says(void **state)
{
    (void)state;
    static const char *const ways[] = {"sounds = a b c d\n",
                                       "file = a.wav\nfile = b.wav\nfile = c.wav\nfile = d.wav\n"};
    for (size_t way = 0; way < G_N_ELEMENTS(ways); way++) {
        g_autofree char *scene = g_strconcat(MONO "[sound x]\n", ways[way], NULL);
        stage_open(scene);
        assert_never_twice(play_often("x", 40));

        stage_open(scene);
        stage_send(0, "/sound/x/order sequence");
        assert_string_equal(play_often("x", 6), "abcdab");

        stage_open(scene);
        stage_send(0, "/sound/x/order shuffle");
        const char *heard = play_often("x", 40);
        assert_never_twice(heard);
        for (int round = 0; round < 10; round++)
            for (const char *name = "abcd"; *name; name++)
                assert_non_null(memchr(heard + 4 * round, *name, 4));
        assert_memory_not_equal(heard, heard + 4, 36);
    }
}

static void draws_are_even_and_never_repeat(void **state)
{
    (void)state;
    enum { TURNS = 6000 };
    for (Order order = ORDER_RANDOM; order <= ORDER_SHUFFLE; order++) {
        for (int count = 2; count <= 6; count++) {
            int picks[6] = {0}, last = -1;
            for (uint32_t turn = 0; turn < TURNS; turn++) {
                int pick = dice_pick((Dice){7, turn}, order, count);
                assert_between(pick, 0, count - 1);
                assert_int_not_equal(pick, last);
                picks[last = pick]++;
            }
            for (int i = 0; i < count; i++)
                assert_near(picks[i], (double)TURNS / count, 4 * sqrt((double)TURNS / count));
        }
    }
}

static void a_nested_sequence_counts_its_own_turns(void **state)
{
    (void)state;
    stage_open(MONO "[sound x]\nsounds = left right\norder = sequence\n"
                    "[sound left]\nsounds = a b\norder = sequence\n"
                    "[sound right]\nsounds = c d e\norder = sequence\n");
    assert_string_equal(play_often("x", 8), "acbdaebc");
    stage_open(MONO
               "[sound x]\nsounds = lines d e\n[sound lines]\nsounds = a b c\norder = sequence\n");
    int lines = 0;
    for (const char *heard = play_often("x", 40); *heard; heard++)
        if (*heard < 'd')
            assert_int_equal(*heard, 'a' + lines++ % 3);
    assert_between(lines, 6, 20);
}

static void layers_keep_their_gains_under_the_whole_s(void **state)
{
    (void)state;
    stage_open(MONO "[sound x]\nsounds = a inner\norder = together\ngain = 0.5\n"
                    "[sound inner]\nfile = b.wav\nfile = d.wav\norder = together\ngain = 3\n"
                    "[sound a]\ngain = 0.25\n");
    stage_send(0, "/server/subscribe /event/ended");
    stage_send(0.1003, "/emitter/x/spawn x");
    assert_int_equal(stage_ask(0.2, "/status/voices"), 3);
    assert_int_equal(stage_ask(0.2, "/status/virtual"), 0);
    assert_near(stage_ask(0.2, "/sound/x/length"), 1, 1e-6);
    stage_send(2, "/emitter/x/spawn x gain 2");
    assert_contains(stage_replies(), "1.10029");
    expect_silence();
    for (int i = 0; i < 2; i++) {
        double start = i ? 2 : 0.1003, gain = i ? 2 : 0.5;
        expect_file('a', start, 0.25 * gain);
        expect_file('b', start, 3 * gain);
        expect_file('d', start, 3 * gain);
    }
    assert_as_expected(0, 3.5);
}

static void looping_layers_go_round_each_by_itself(void **state)
{
    (void)state;
    stage_open(MONO "[sound x]\nsounds = a b\norder = together\nloop = yes\n");
    stage_send(0, "/emitter/x/spawn x");
    stage_send(1.1, "/emitter/x/loop 0");
    expect_silence();
    expect_files("aaaaa", 0);
    expect_files("bbbb", 0);
    assert_string_equal(stage_ask_text(1.41, "/emitter/x/state"), "stopped");
    assert_as_expected(0, 2);
}

static void a_part_s_glide_reaches_what_is_playing(void **state)
{
    (void)state;
    static const char scene[] = MONO "[sound x]\nsounds = flat\nloop = yes\ngain = 0.5\n";
    stage_open(scene);
    stage_send(0, "/emitter/x/spawn x");
    stage_send(0.5, "/sound/flat/gain 0 2 linear");
    g_auto(GStrv) dump = stage_dump(1);
    assert_near(stage_gain(1.4), 0.5 * 0.55, 1e-3);
    stage_restore(scene, dump);
    assert_near(stage_gain(0.4), 0.5 * 0.55, 1e-3);
}

static double cents(double ratio)
{
    return 1200 * log2(ratio);
}

// Each layer is a recording at 1000, 3000 or 6000 rpm, in which the engine's note is a tenth of
// that.
static void two_cars_have_their_own_revs(void **state)
{
    (void)state;
    static const int recorded[] = {1000, 3000, 6000};
    static const char *const powers[] = {"1000 1, 3000 0", "1000 0, 3000 1, 6000 0",
                                         "3000 0, 6000 1"};
    g_autoptr(GString) scene = g_string_new(
        "[sound car]\nsounds = l0 l1 l2\norder = together\nloop = yes\nrolloff = none\n");
    for (int i = 0; i < 3; i++) {
        g_autofree char *name = g_strdup_printf("l%d.wav", i);
        soundfile_write(
            name, (ToneFile){.frames = STAGE_RATE, .hertz = recorded[i] / 10.0 * (2 * i + 1)});
        g_string_append_printf(
            scene,
            "[sound l%d]\ncurves = p%d r%d\n[curve p%d]\ninput = rpm\noutput = power\npoints = %s\n"
            "[curve r%d]\ninput = rpm\noutput = rate\npoints = %d 0.25, %d 4\n",
            i, i, i, i, powers[i], i, recorded[i] / 4, recorded[i] * 4);
    }
    stage_open(scene->str);
    stage_send(0, "/emitter/near/spawn car param/rpm 1500 speakers left");
    stage_send(0, "/emitter/far/spawn car param/rpm 1000 speakers right");
    stage_send(0.1, "/emitter/far/param/rpm 6000 0.2");
    // The layers' notes are 1, 3 and 5 times the engine's, so that each can be told from the
    // others.
    assert_db_near(stage_amplitude(0, 150, 0.5, 1.5), 0.5 * sqrt(0.75), 0.05);
    assert_db_near(stage_amplitude(0, 450, 0.5, 1.5), 0.5 * sqrt(0.25), 0.05);
    assert_db_near(stage_rms(0, 0.5, 1.5), stage_rms(1, 0.5, 1.5), 0.05);
    assert_near(cents(stage_hertz(1, 0.5, 1.5) / 3000), 0, 0.1);
    assert_int_equal(stage_ask(2, "/status/voices"), 3);
}

static void footsteps_follow_the_surface(void **state)
{
    (void)state;
    stage_open(MONO
               "[param surface]\nchoices = wood stone\n"
               "[sound step]\nsounds = wood d\nswitch = surface\n[sound wood]\nsounds = a b c\n");
    assert_never_twice(play_often("step", 10));
    stage_send(11, "/play step param/surface stone");
    stage_send(13, "/emitter/feet/spawn step | /param/surface stone");
    assert_contains(stage_refuse(15, "/play step param/surface 2"),
                    "surface counts to 2, and \"step\" has no such part; its parts are 0 to 1");
    assert_int_equal(joining_identify(11), 'd');
    assert_int_equal(joining_identify(13), 'd');
}

static void a_switch_is_read_on_the_frame_of_each_repeat_and_lap(void **state)
{
    (void)state;
    static const char scene[] = MONO "[sound x]\nfile = a.wav\nfile = b.wav\nswitch = p\n";
    stage_open(scene);
    stage_send(0, "/emitter/x/spawn x repeat 0.4");
    stage_send(0.8, "/emitter/x/param/p 1");
    stage_send(1.2 + 1.0 / STAGE_RATE, "/emitter/x/param/p 0");
    stage_send(1.7, "/emitter/x/repeat 0.3 | /emitter/x/param/p 9");
    expect_silence();
    const double times[] = {0, 0.4, 0.8, 1.2, 1.6, 1.9, 2.2};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        expect_file("aabbabb"[i], times[i], 1);
    assert_as_expected(0, 2.5);

    stage_open(scene);
    stage_send(0, "/emitter/x/spawn x loop 1");
    stage_send(0.5, "/param/p 1");
    stage_send(0.9, "/param/p 0");
    expect_silence();
    expect_files("aabbaa", 0);
    assert_as_expected(0, 1.7);
}

static void a_gun_keeps_its_rate_through_a_pause_and_ends_in_its_tail(void **state)
{
    (void)state;
    stage_open(MONO GUN);
    stage_send(0, "/server/subscribe /event/ended | /emitter/gun/spawn gun");
    stage_send(1.01, "/emitter/gun/pause 1");
    stage_send(2.01, "/emitter/gun/pause 0");
    stage_send(3, "/emitter/gun/stop");
    assert_string_equal(stage_ask_text(3.2, "/emitter/gun/state"), "stopping");
    expect_silence();
    for (int shot = 0; shot < 30; shot++)
        expect_file('a', shot / 15.0, 1);
    expect_file('c', 2, 1);
    assert_as_expected(0, 1.01);
    assert_true(stage_peak(0, 1.03, 2.01) == 0);
    assert_below(joining_error_db(2.02, 4, -1), -90);
    assert_contains(stage_replies(), "3.5 /event/ended gun stopped");
}

static void a_moving_gun_sounds_as_its_shots_would(void **state)
{
    (void)state;
    float *heard[2];
    for (int is_whole = 0; is_whole < 2; is_whole++) {
        stage_open(GUN);
        stage_send(0, is_whole ? "/emitter/s/spawn gun -4 0 -1" : "/emitter/s/spawn a -4 0 -1");
        for (int shot = 1; shot < 15; shot++) {
            stage_send(shot / 15.0 - 0.04, "/emitter/*/teleport %g 0 -1", shot / 2.0 - 4);
            if (!is_whole)
                stage_send(shot / 15.0, "/emitter/s%d/spawn a %g 0 -1", shot, shot / 2.0 - 4);
        }
        heard[is_whole] = stage_copy(1, 0, 1);
    }
    assert_below(stage_difference_db(heard[0], 1, 0, 1), -90);
    assert_below(stage_rms(1, 0, 0.2), stage_rms(1, 0.8, 1) / 2);
    g_free(heard[0]);
    g_free(heard[1]);
}

static void each_repeat_draws_anew(void **state)
{
    (void)state;
    stage_open(MONO "[sound x]\nfile = blip.wav\nrepeat = 0.2 0.4\nrandom_db = -12 0\n");
    stage_send(0, "/play x");
    const float *audio = stage_audio(0, 0, 10);
    double least_gap = 1, most_gap = 0, least = 1, most = 0;
    for (int i = 1, last = 0; i < 10 * STAGE_RATE - 1; i++) {
        if (audio[i - 1] != 0 || audio[i] == 0)
            continue;
        least_gap = MIN(least_gap, (double)(i - last) / STAGE_RATE);
        most_gap = MAX(most_gap, (double)(i - last) / STAGE_RATE);
        least = MIN(least, 2 * audio[i]);
        most = MAX(most, 2 * audio[i]);
        last = i;
    }
    assert_between(least_gap, 0.2, 0.24);
    assert_between(most_gap, 0.36, 0.4);
    assert_between(decibels(least), -12, -9);
    assert_between(decibels(most), -3, 0);
}

static void a_tail_follows_a_stop_and_not_a_kill(void **state)
{
    (void)state;
    static const char scene[] =
        MONO RELEASE "[sound motor]\nfile = flat.wav\nloop = yes\ntail = blip\ngain = 0.5\n";
    stage_open(scene);
    stage_send(0, "/emitter/m/spawn motor");
    stage_send(0.5, "/emitter/m/kill");
    stage_send(1, "/emitter/m/spawn motor");
    stage_send(1.5, "/emitter/m/stop");
    stage_send(2, "/emitter/m/spawn motor curves out");
    stage_send(2.5, "/emitter/m/stop");
    stage_send(4, "/emitter/m/spawn motor");
    stage_send(4.5, "/emitter/m/stop 0.1");
    stage_send(5, "/emitter/m/spawn motor");
    stage_send(5.5, "/emitter/m/stop");
    stage_send(5.52, "/emitter/m/stop 0.02");
    assert_true(stage_peak(0, 0.52, 1) == 0);
    assert_near(stage_gain(1.5 - 1.0 / STAGE_RATE), 0.5, 1e-6);
    assert_near(stage_gain(1.5), 1, 1e-6);
    assert_near(stage_gain(1.55), 0.5, 1e-6);
    assert_true(stage_peak(0, 1.6, 2) == 0);
    assert_near(stage_gain(2.55), 0.5 + 0.5 * pow(10, -4.8 / 20), 1e-3);
    assert_near(stage_gain(2.75), 0.5 * pow(10, -24.0 / 20), 1e-3);
    assert_near(stage_gain(4.55), 0.5 + 0.5 * sqrt(0.5), 2e-3);
    assert_true(stage_peak(0, 5.56, 6) == 0);
}

static void each_layer_has_its_own_release(void **state)
{
    (void)state;
    stage_open(MONO RELEASE
               "[sound x]\nsounds = slow hum\norder = together\nloop = yes\ngain = 0.5\n"
               "[sound slow]\nfile = flat.wav\ncurves = out\n");
    stage_send(0, "/emitter/x/spawn x");
    stage_send(1, "/emitter/x/stop");
    assert_string_equal(stage_ask_text(1.49, "/emitter/x/state"), "stopping");
    assert_string_equal(stage_ask_text(1.51, "/emitter/x/state"), "stopped");
    assert_near(stage_gain(1.2525), 0.5 * pow(10, -24.24 / 20), 1e-3);
    assert_below(stage_click_db(0, 0.5, 2), NO_CLICK);
}

static void it_returns_in_step_from_being_virtual(void **state)
{
    (void)state;
    static const char *const sounds[] = {
        "sounds = a b c\nrepeat = 0.0666666667\nrandom_pitch = -2 2\nrandom_db = -6 0\n",
        "sounds = a b c\nrepeat = 0.1 0.3\norder = shuffle\n",
        "sounds = a b c\nloop = yes\n",
        "sounds = a b\norder = together\nloop = yes\npitch = 1\n",
        "sounds = tick tock\norder = sequence\nloop = yes\n",
    };
    static const char *const absences[][2] = {
        {"/emitter/x/teleport 99 0 0", "/emitter/x/teleport 0 0 0"},
        {"/tag/t/gain 0", "/tag/t/gain 1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(sounds); i++) {
        g_autofree char *scene = g_strconcat(MONO "[sound x]\nmax_distance = 10\ntags = t\n",
                                             sounds[i], TICK_TOCK, NULL);
        stage_open(scene);
        stage_send(0, "/emitter/x/spawn x 0 0 0");
        g_autofree float *unbroken = stage_copy(0, 20.1, 21);
        for (size_t way = 0; way < G_N_ELEMENTS(absences); way++) {
            stage_open(scene);
            stage_send(0, "/emitter/x/spawn x 0 0 0");
            stage_send(0.3, "%s", absences[way][0]);
            assert_int_equal(stage_ask(1, "/status/voices"), 0);
            stage_send(20, "%s", absences[way][1]);
            assert_below(stage_difference_db(unbroken, 0, 20.1, 21), -90);
        }
    }
}

static void a_year_away_is_caught_up_with_at_once(void **state)
{
    (void)state;
    stage_open(MONO "[sound list]\nsounds = a b\norder = sequence\nloop = yes\n[sound gun]\nsounds "
                    "= a\nrepeat = 0.4\n");
    stage_send(0, "/emitter/x/spawn list offset 31536000");
    stage_send(2, "/emitter/x/spawn gun offset 31536000.1");
    expect_silence();
    expect_files("abab", 0);
    assert_as_expected(0.03, 1.2);
    expect_silence();
    for (int shot = 0; shot < 3; shot++)
        expect_file('a', 1.9 + 0.4 * shot, 1);
    assert_as_expected(2.03, 3);
}

static void notes_compete_for_voices_one_by_one(void **state)
{
    (void)state;
    stage_open(MONO "[server]\nvoices = 2\n[sound x]\nsounds = d e\norder = together\nloop = "
                    "yes\n[sound e]\ngain = 0.1\n");
    stage_send(0, "/emitter/x/spawn x");
    stage_send(0.25, "/play a");
    expect_silence();
    expect_file('d', 0, 1);
    expect_file('a', 0.25, 1);
    assert_as_expected(0.27, 0.5);
    expect_file('e', 0, 0.1);
    assert_as_expected(0.53, 1);
}

static void an_ambience_can_be_a_playlist(void **state)
{
    (void)state;
    stage_open(MONO "[sound x]\nsounds = a b\norder = sequence\n[ambience air]\nsound = x\n");
    stage_send(1.2, "/ambience/air/stop 0.1");
    expect_silence();
    expect_files("abab", 0);
    assert_as_expected(0, 1.19);
    assert_string_equal(stage_ask_text(1.4, "/ambience/air/state"), "stopped");
}

static void an_ambience_gives_way_under_its_tail(void **state)
{
    (void)state;
    static const char scene[] =
        MONO RELEASE "[sound top]\nfile = flat.wav\ntail = long\ngain = 0.5\n"
                     "[sound long]\nfile = flat.wav\ngain = 0.5\n"
                     "[ambience top]\nsound = top\npriority = 1\nweight = 0.25\n"
                     "[ambience base]\nsound = flat\ngain = 0.1\n";
    const struct {
        const char *curves, *stop;
        double left; // of its gain, 0.1 s later
    } cases[] = {{"\"\"", "", 0}, {"\"\"", "0.2", sqrt(0.5)}, {"out", "", pow(10, -9.6 / 20)}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double share = 0.25 * cases[i].left * cases[i].left, tail = 0.5 * 0.5 * sqrt(0.25);
        stage_open(scene);
        stage_send(0, "/ambience/top/curves %s", cases[i].curves);
        stage_send(0.5, "/ambience/top/stop %s", cases[i].stop);
        assert_near(stage_gain(0.6), 0.5 * sqrt(share) + tail + 0.1 * sqrt(1 - share), 2e-3);
        assert_near(stage_gain(1.2), tail + 0.1, 1e-4);
    }
    stage_open(scene);
    stage_send(0.5, "/ambience/top/kill");
    assert_near(stage_gain(0.6), 0.1, 1e-6);
}

static void it_plays_on_every_output(void **state)
{
    (void)state;
    stage_open(MONO GUN "[output other]\nlayout = mono\n");
    stage_send(0, "/emitter/gun/spawn gun outputs other");
    stage_send(0.5, "/emitter/gun/outputs \"main other\"");
    stage_send(1, "/emitter/gun/stop");
    expect_silence();
    for (int shot = 0; shot < 15; shot++)
        expect_file('a', shot / 15.0, 1);
    expect_file('c', 1, 1);
    assert_true(stage_peak(0, 0, 0.5) == 0);
    assert_as_expected(0.52, 2);
    g_autofree float *main_s = stage_copy(0, 0.52, 2);
    assert_below(stage_difference_db(main_s, 1, 0.52, 2), -90);
}

static void each_listener_hears_its_own_doppler_shift(void **state)
{
    (void)state;
    stage_open(
        MONO
        "[output behind]\nlayout = mono\n[listener behind]\nposition = -1000 0 0\n"
        "[listener]\nposition = 1000 0 0\n"
        "[sound x]\nsounds = tone\norder = together\nloop = yes\ndoppler = 1\nrolloff = none\n");
    stage_send(0, "/emitter/x/spawn x 0 0 0 | /emitter/x/position 100 0 0 4");
    assert_near(cents(stage_hertz(0, 1, 2) / (1000 * 343.5 / (343.5 - 25))), 0, 1);
    assert_near(cents(stage_hertz(1, 1, 2) / (1000 * 343.5 / (343.5 + 25))), 0, 1);

    // A one-shot lasts until the listener for whom it is slowed has heard it out.
    stage_send(4, "/sound/x/loop no | /emitter/x/kill");
    stage_send(5, "/emitter/y/spawn x 0 0 0 | /emitter/y/position 100 0 0 4");
    assert_near(cents(stage_hertz(0, 5.2, 5.9) / (1000 * 343.5 / (343.5 - 25))), 0, 1);
    assert_near(cents(stage_hertz(1, 5.2, 6.05) / (1000 * 343.5 / (343.5 + 25))), 0, 1);
    assert_near(stage_peak(1, 6.05, 6.06), 0.5, 0.01);
}

static void each_shot_takes_its_time_to_travel(void **state)
{
    (void)state;
    static const char *const sounds[] = {"sounds = a\nrepeat = 0.3\n", "file = a.wav\nloop = yes\n",
                                         "sounds = a\nloop = yes\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(sounds); i++) {
        g_autofree char *scene = g_strconcat(
            MONO "[acoustics]\ntravel = yes\nair = no\n[sound x]\nrolloff = none\ntail = b\n",
            sounds[i], NULL);
        stage_open(scene);
        stage_send(0, "/emitter/x/spawn x 171.75 0 0");
        stage_send(1, "/emitter/x/stop");
        expect_silence();
        for (int shot = 0; shot < (i ? 2 : 4); shot++)
            expect_file('a', 0.5 + shot * (i ? 0.25 : 0.3), 1);
        expect_file('b', 1.5, 1);
        assert_as_expected(0, 1);
        assert_as_expected(1.02, 2);
    }
}

// The sound takes 0.5 s to reach the main output, 0.25 s to the near one, and 1 s to the far one.
static void each_output_hears_a_start_in_its_own_time(void **state)
{
    (void)state;
    static const char *const sounds[] = {"sounds = a\n", "sounds = a\nrepeat = 0.3\ntail = b\n"};
    for (int repeats = 0; repeats < 2; repeats++) {
        g_autofree char *scene = g_strconcat(
            MONO "[output near]\nlayout = mono\n[listener near]\nposition = 85.875 0 0\n"
                 "[output far]\nlayout = mono\n[listener far]\nposition = -171.75 0 0\n"
                 "[acoustics]\ntravel = yes\nair = no\n[sound x]\nrolloff = none\n",
            sounds[repeats], NULL);
        stage_open(scene);
        stage_send(1, "/emitter/x/spawn x 171.75 0 0");
        if (repeats)
            stage_send(2, "/emitter/x/stop");
        expect_silence();
        for (int shot = 0; shot < (repeats ? 4 : 1); shot++)
            expect_file('a', 1.5 + shot * 0.3, 1);
        if (repeats)
            expect_file('b', 2.5, 1);
        assert_as_expected(0, 4);
        g_autofree float *main_s = stage_copy(0, 1, 4);
        assert_below(stage_difference_db(main_s, 1, 0.75, 3.75), -90);
        assert_below(stage_difference_db(main_s, 2, 1.5, 4.5), -90);
    }
}

static void an_entry_past_the_end_is_at_the_end(void **state)
{
    (void)state;
    stage_open(MONO "[sound x]\nsounds = a\nrepeat = 0.5\n");
    stage_send(0, "/sound/x/entry 1e8 | /emitter/x/spawn x");
    expect_silence();
    for (int shot = 0; shot < 4; shot++)
        expect_file('a', shot * 0.5, 1);
    assert_as_expected(0, 2);
}

static void walls_and_rooms_act_on_it_as_on_one_file(void **state)
{
    (void)state;
    static const char scene[] = "[acoustics]\n[geometry hall]\nbox = 0 0 0 12 4 12\n[geometry "
                                "screen]\nbox = 0 0 -2 3 4 0.2\n"
                                "[sound x]\nsounds = d\n";
    g_autofree float *plain = NULL;
    for (int is_container = 0; is_container < 2; is_container++) {
        stage_open(scene);
        stage_send(0.1, "/emitter/x/spawn %s 0.5 0 -4", is_container ? "x" : "d");
        stage_send(0.4, "/emitter/x/position 3 0 -4 0.5");
        plain = plain ? plain : stage_copy(1, 0, 1.05);
    }
    assert_below(stage_difference_db(plain, 1, 0, 1.05), -90);
    assert_between(decibels(stage_rms(1, 1.12, 1.3)), -90, -20);
}

static void a_bad_container_gets_its_place_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[sound x]\nsounds = a y\n[sound y]\nsounds = x\n",
         ":4: sounds: \"x\" holds itself: x > y > x"},
        {"[sound x]\nsounds = x\n", ":2: sounds: \"x\" holds itself: x > x"},
        {"[sound x]\nsounds = a nothing\n", ":2: unknown sound"},
        {"[sound x]\nfile = a.wav\nsounds = b\n", ":3: sounds: line 2 has already set file"},
        {"[param p]\nchoices = wood stone ice\n[sound x]\nsounds = a b\nswitch = p\n",
         ":5: switch: \"x\" has no part for \"ice\""},
        {"[param p]\ndefault = 2\n[sound x]\nsounds = a b\nswitch = p\n",
         ":5: switch: p counts to 2"},
        {"[sound x]\nsounds = a b\norder = shuffle\nswitch = p\n",
         ":4: switch: line 3 has already set order"},
        {"[sound a]\nentry = 0.2\nexit = 0.1\n", ":2: entry: 0.2 must come before the exit, 0.1"},
        {"[sound a]\nmarker = drop\n", ":2: marker: \"drop\" is not a time"},
        {"[sound a]\nmarker = 1\n", ":2: marker: a name is missing"},
        {"[sound a]\nrepeat = 0,5\n", ":2: repeat: \"0,5\" could be one number or two"},
        {"[sound a]\nrepeat = 2 1\n", ":2: repeat: 2 is above 1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(stage_faults(cases[i][0]), cases[i][1]);
}

static void they_nest_eight_deep(void **state)
{
    (void)state;
    g_autoptr(GString) scene = g_string_new(MONO "[sound n1]\nsounds = a b\norder = sequence\n");
    for (int depth = 2; depth <= NESTING_MAX; depth++)
        g_string_append_printf(scene, "[sound n%d]\nsounds = n%d\ngain = 1.25\n", depth, depth - 1);
    stage_open(scene->str);
    stage_send(0, "/play n8 loop 1");
    expect_silence();
    double end = 0;
    for (int lap = 0; lap < 6; lap++)
        end = expect_file("ab"[lap % 2], end, pow(1.25, 7));
    assert_as_expected(0, end);
    assert_contains(stage_faults(g_string_append(scene, "[sound n9]\nsounds = n8\n")->str),
                    "sounds: they may nest at most 8 deep");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_start_plays_what_the_order_says),
        cmocka_unit_test(draws_are_even_and_never_repeat),
        cmocka_unit_test(a_nested_sequence_counts_its_own_turns),
        cmocka_unit_test(layers_keep_their_gains_under_the_whole_s),
        cmocka_unit_test(looping_layers_go_round_each_by_itself),
        cmocka_unit_test(a_part_s_glide_reaches_what_is_playing),
        cmocka_unit_test(two_cars_have_their_own_revs),
        cmocka_unit_test(footsteps_follow_the_surface),
        cmocka_unit_test(a_switch_is_read_on_the_frame_of_each_repeat_and_lap),
        cmocka_unit_test(a_gun_keeps_its_rate_through_a_pause_and_ends_in_its_tail),
        cmocka_unit_test(a_moving_gun_sounds_as_its_shots_would),
        cmocka_unit_test(each_repeat_draws_anew),
        cmocka_unit_test(a_tail_follows_a_stop_and_not_a_kill),
        cmocka_unit_test(each_layer_has_its_own_release),
        cmocka_unit_test(it_returns_in_step_from_being_virtual),
        cmocka_unit_test(a_year_away_is_caught_up_with_at_once),
        cmocka_unit_test(notes_compete_for_voices_one_by_one),
        cmocka_unit_test(an_ambience_can_be_a_playlist),
        cmocka_unit_test(an_ambience_gives_way_under_its_tail),
        cmocka_unit_test(it_plays_on_every_output),
        cmocka_unit_test(each_listener_hears_its_own_doppler_shift),
        cmocka_unit_test(each_shot_takes_its_time_to_travel),
        cmocka_unit_test(each_output_hears_a_start_in_its_own_time),
        cmocka_unit_test(an_entry_past_the_end_is_at_the_end),
        cmocka_unit_test(walls_and_rooms_act_on_it_as_on_one_file),
        cmocka_unit_test(a_bad_container_gets_its_place_and_cause),
        cmocka_unit_test(they_nest_eight_deep),
    };
    return joining_run_tests(tests);
}
