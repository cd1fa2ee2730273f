// No click, whatever is done to a sine on whatever layout: seeded runs of messages at random times.

#include "tests/support/stage.h"

static const char SCENE[] =
    "[server]\nvoices = %d\n%s"
    "[sound hum]\nloop = yes\noffset = 0.3\ngain = %g\n"
    "[sound hum44]\nloop = yes\noffset = random\ngain = %g\nstream = yes\n"
    "[sound puff]\nfile = puff.wav\ngain = 0.1\nrandom_pitch = -2 2\n"
    "[sound gun]\nsounds = puff\nrepeat = 0.03 0.06\ntail = puff\n"
    "[sound both]\nsounds = hum44 list\norder = together\nloop = yes\ngain = 0.5\n"
    "[sound list]\nsounds = puff gun song\nloop = yes\n"
    "[sound song]\nfile = puff.wav\nentry = 0.02\nexit = 0.07\nloop = yes\ngain = 0.1\n"
    "[bus b0]\n[bus b1]\nparent = b0\n[bus b2]\nparent = world\n[reverb r]\ndecay = 0.2\n"
    "[effect f0]\ntype = peak\nfrequency = 150\ndb = 6\n[effect f1]\ntype = lowpass\n"
    "[effect f2]\ntype = highshelf\ndb = -9\n[effect f3]\ntype = highpass\nfrequency = 60\n"
    "[effect f4]\ntype = compressor\nthreshold = -30\n[effect f5]\ntype = drive\ndb = 0\n"
    "[effect f6]\ntype = delay\ntime = 0.03\nfeedback = 0.4\nmix = 0.5\ncurves = wet\n"
    "[effect f7]\ntype = convolution\nfile = room.wav\n"
    "[curve wet]\ninput = p2\noutput = mix\npoints = 0 1 step, 0.5 0, 1 1\n"
    "[curve c0]\ninput = attack_time\npoints = 0 -60 fast, 0.1 0\n"
    "[curve c1]\ninput = release_time\npoints = 0 0 step, 0.05 -20, 0.1 -30\n"
    "[curve c2]\ninput = p0\noutput = pitch\npoints = 0 0 step, 0.5 5, 1 -5\n"
    "[curve c3]\ninput = distance\noutput = lowpass\npoints = 0 20000, 10 50\n"
    "[curve c4]\ninput = b1.level\npoints = -50 0, -20 -12\n"
    "[ambience a0]\nsound = hum\n[ambience a1]\nsound = hum44\npriority = 1\nsphere = 0 0 0 3\n"
    "[ambience a2]\nsound = hum\npriority = 1\nweight_param = p1\n"
    "[path w0]\npoints = -6 0 -1, 6 0 1\n[path w1]\npoints = 0 0 0, 3 0 0, 3 2 3\nclosed = yes\n"
    "[path w2]\npoints = 5 0 0, 0 0 5, -5 0 0, 0 1 -5\nclosed = yes\nshape = smooth\n"
    "[geometry wall]\nfile = wall.obj\n"
    "[scatter s]\nsound = hum\ninterval = 0.1 0.3\nmax_instances = 2\nambience = a0\n"
    "[cue q]\ndo = /tag/t0/crossfade t1 0.1\ndo = /at beat /tag/t1/crossfade t0 0\n";

// In each, a capital letter stands for something random: see fill_in().
static const char *const MESSAGES[] = {
    "/emitter/E/spawn S",
    "/emitter/E/spawn S X X X tags T curves \"C C\"",
    "/emitter/E/spawn S X X X rolloff linear min_distance 1 max_distance 8 doppler U",
    "/emitter/E/spawn K X X X max_distance 8 doppler U",
    "/emitter/E/spawn K tags T curves C",
    // A hum's own end is abrupt, so only what ends softly is followed at its end.
    "/emitter/k/queue P",
    "/emitter/k/next P J",
    "/emitter/k*/pitch X D",
    "/emitter/k*/stop",
    "/emitter/k*/pause B",
    "/emitter/E*/next K beat",
    "/clock/tempo 6N0",
    "/sound/puff/db -2N D",
    "/emitter/E*/stop",
    "/emitter/E*/stop D",
    "/emitter/E*/kill",
    "/emitter/E*/play",
    "/emitter/E*/pause B",
    "/emitter/E*/seek U",
    "/emitter/E*/position X X X",
    "/emitter/E*/teleport X X X",
    "/emitter/E*/pitch X D",
    "/emitter/E*/lowpass H D",
    "/emitter/E*/occlusion U D",
    "/emitter/E*/reverb U",
    "/emitter/E*/bus bN",
    "/emitter/E*/tags T",
    "/emitter/E*/curves C",
    "/emitter/E*/relative B",
    "/emitter/E*/cone 30 90 U",
    "/emitter/E*/voice_priority N",
    "/emitter/E*/sound S",
    "/emitter/E*/on_return restart",
    "/emitter/E*/max_instances N",
    "/emitter/E*/size H",
    "/emitter/E*/position X X X D",
    "/emitter/E*/polar X0 X0 U",
    "/emitter/E*/path wN",
    "/emitter/E*/speed X D",
    "/emitter/E*/steer B",
    "/emitter/E*/along wN",
    "/emitter/E*/sphere X X X U",
    "/emitter/E*/box X X X 4 U 9",
    "/emitter/E*/polygon X X X X X X",
    "/emitter/E*/spread U",
    "/emitter/E*/mute B",
    "/emitter/E*/param/p0 U D",
    "/path/wN/points X X X X X X X X X",
    "/listener/position X X X D",
    "/listener/path wN",
    "/listener/speed X D",
    "/listener/steer B",
    "/adm/lis/ypr X0 X0 X0",
    "/listener/position X X X",
    "/listener/forward X X 0.1",
    "/listener/target X X X",
    "/ambience/aN/weight U D",
    "/ambience/aN/priority N",
    "/ambience/aN/stop D",
    "/ambience/aN/spawn S weight U box X X X 4 4 4",
    "/ambience/aN/max_weight U",
    "/tag/T/fade U D F",
    "/tag/t0/crossfade t2 D F",
    "/tag/T/stop",
    "/tag/T/pause B",
    "/tag/T/lease D",
    "/param/pN U D",
    "/bus/bN/gain U D F",
    "/bus/bN/mute B",
    "/bus/bN/lowpass H",
    "/bus/bN/highpass H D",
    "/bus/bN/pitch X D",
    "/bus/bN/pause B",
    "/bus/bN/pause 0",
    "/bus/bN/effects Y Y",
    "/bus/{world,master}/effects Y Y Y",
    "/speaker/*/effects Y",
    "/bus/b2/send/b0 U D F",
    "/bus/b1/send/world U D",
    "/bus/b2/send/b0 0 | /bus/b1/send/world 0",
    "/emitter/E*/send/bN U D F",
    "/emitter/E*/send/bN 0",
    "/emitter/E*/highpass H D",
    "/effect/Y/mix U D",
    "/effect/Y/mix B",
    "/effect/*/frequency H D",
    "/effect/{f0,f2}/db X D",
    "/effect/*/q 0.N5 D",
    "/effect/f4/threshold -N0 D",
    "/effect/f4/ratio N D",
    "/effect/f4/knee N0",
    "/effect/f6/time D D",
    "/effect/f6/feedback 0.N",
    "/reverb/r/bus bN",
    "/reverb/r/decay U",
    "/at D /emitter/*/pitch X",
    "/cue/q",
    "/cue/q/stop",
    "/play S X X X max_instances 2",
    "/emitter/E*/resume U U",
    "/emitter/E*/underway gain U 0.3 D",
    "/ambience/aN/play",
    "/ambience/aN/kill",
    "/ambience/aN/pause B",
    "/ambience/aN/seek U",
    "/tag/T/kill",
    "/listener/teleport X X X",
    "/listener/pose X X X X X 0.1 0.1 1 X",
    "/scatter/s/play",
    "/scatter/s/stop D",
    "/scatter/s/kill",
    "/scatter/s/due D",
    "/geometry/wall/enabled B",
    "/geometry/wall/position X X X",
    "/clock/start",
    "/clock/seek 2 1.N",
    "/clock/pause B",
    "/server/seed N",
    "/server/reload",
    "/at D /at D /server/reset",
};

// What rings, and all that can befall it while one engine gives way to the next.
static const char *const TAKEOVER_MESSAGES[] = {
    "/emitter/E/spawn S X X X bus bN reverb U",
    "/emitter/E/spawn S bus bN send/bN U",
    "/emitter/E*/stop",
    "/bus/bN/effects Y Y",
    "/bus/{world,master}/effects Y Y Y",
    "/bus/bN/effects f6 f7",
    "/speaker/*/effects Y",
    "/bus/bN/mute B",
    "/bus/{bN,world,master}/pause 1 | /at 0.N5 /bus/*/pause 0",
    "/bus/bN/pause B",
    "/bus/bN/gain U D F",
    "/bus/bN/highpass H D",
    "/effect/Y/mix B",
    "/effect/f6/time D D",
    "/effect/f6/feedback 0.N",
    "/reverb/r/bus bN",
    "/reverb/r/decay U",
    "/at D /server/panic",
    "/server/reload",
    "/server/reload",
};

typedef struct {
    const char *const *patterns;
    int pattern_count, count;
    double longest_wait;
} Traffic;

// A reload finds some of these added to the scene.
static const char *const EDITS[] = {
    "[output]\nceiling = -0.N\n", // which takes a new engine
    "[emitter own]\nsound = S\nposition = X X X\ntags = T\n",
    "[ambience air]\nsound = S\nweight = U\n",
    "[tag T]\ngain = U\n",
    "[bus world]\nlowpass = 2N0\neffects = Y Y\n",
    "[reverb measured]\nfile = room.wav\nbus = bN\n",
    "[reverb far]\npriority = N\n",
};

static void fill_in(GString *text, char letter)
{
    static const char *const containers[] = {"puff", "gun", "list", "song", "both"};
    if (letter == 'E' || letter == 'C')
        g_string_append_printf(text, "%c%d", g_ascii_tolower(letter), random_below(5));
    else if (letter == 'Y')
        g_string_append_printf(text, "f%d", random_below(8));
    else if (letter == 'T')
        g_string_append_printf(text, "t%d", random_below(3));
    else if (letter == 'N' || letter == 'B')
        g_string_append_printf(text, "%d", random_below(letter == 'N' ? 3 : 2));
    else if (letter == 'S')
        g_string_append(text, random_below(2) ? "hum" : "hum44");
    else if (letter == 'K' || letter == 'P')
        g_string_append(text, containers[random_below(letter == 'K' ? 5 : 4)]);
    else if (letter == 'J')
        g_string_append(text, JOINTS[random_below(3)]);
    else if (letter == 'F')
        g_string_append(text, FADE_SHAPES[random_below(4)]);
    else if (letter == 'X' || letter == 'U')
        g_string_append_printf(text, "%.3f",
                               letter == 'X' ? random_between(-7, 7) : random_between(0, 1));
    else if (letter == 'D')
        g_string_append_printf(text, "%.4f", random_below(2) * random_between(0, 0.3));
    else if (letter == 'H')
        g_string_append_printf(text, "%.0f", exp2(random_between(3.4, 15)));
    else
        g_string_append_c(text, letter);
}

static void append_filled_in(GString *text, const char *pattern)
{
    for (; *pattern; pattern++)
        fill_in(text, *pattern);
}

static void edit_scene(const char *scene)
{
    g_autoptr(GString) text = g_string_new(scene);
    for (size_t i = 0; i < G_N_ELEMENTS(EDITS); i++)
        append_filled_in(text, random_below(2) ? EDITS[i] : "");
    stage_write_scene(text->str);
}

static double send_random_messages(const char *scene, Traffic traffic)
{
    double now = 0;
    for (int i = 0; i < traffic.count; i++) {
        now += random_below(3) ? random_between(0, traffic.longest_wait) : 0;
        g_autoptr(GString) text = g_string_new(NULL);
        append_filled_in(text, traffic.patterns[random_below(traffic.pattern_count)]);
        if (strstr(text->str, "reload"))
            edit_scene(scene);
        stage_send(now, "%s", text->str);
        double shares = stage_ask(now, "/ambience/a0/level") +
                        stage_ask(now, "/ambience/a1/level") + stage_ask(now, "/ambience/a2/level");
        assert_between(shares, 0, 1 + 1e-6);
    }
    return now;
}

static void run(const char *rig, int voices, Traffic traffic)
{
    const double gain = 0.2;
    g_autofree char *scene = g_strdup_printf(SCENE, voices, rig, gain, gain);
    stage_open_with(scene,
                    (StageOptions){.seed = random_below(1000), .period = 1 + random_below(600)});
    double end = send_random_messages(scene, traffic);
    stage_send(end, "/server/panic");
    assert_near(stage_ask(end + 0.03, "/status/voices"), 0, 0);
    assert_near(stage_ask(end + 0.03, "/status/emitters"), 0, 0);

    // Every voice must be there to be had again.
    stage_send(end + 0.5, "/server/reset | /ambience/*/kill");
    for (int i = 0; i < voices; i++)
        stage_send(end + 0.5, "/play pair gain 0.01");
    assert_near(stage_ask(end + 0.5, "/status/voices"), voices, 0);

    double loudest = 0;
    for (int channel = 0; channel < stage_channels(); channel++) {
        loudest = fmax(loudest, stage_peak(channel, 0, end));

        assert_below(stage_peak(channel, end + 0.4, end + 0.5), 1e-4);
        assert_below(stage_click_db(channel, 0, end + 0.5), NO_CLICK + decibels(gain));
    }
    assert_between(loudest, 0.02, 0.8);
}

// Quiet enough that all together stay under the limiter, and held to a rule as much stricter.
static void run_every_rig(Traffic traffic)
{
    enum { TAPS = 5000 };
    g_autofree float *taps = signal_noise(TAPS);
    for (int i = 0; i < TAPS; i++)
        taps[i] *= 0.03F * expf(-5.0F * (float)i / TAPS);
    soundfile_write_samples("room.wav", (ToneFile){.frames = TAPS}, taps);
    // A hum that rises from nothing and falls to it, so that no start or joint can excuse a click.
    for (int i = 0; i < TAPS; i++)
        taps[i] = (float)(tone_at(100, 0, (double)i / STAGE_RATE) * pow(sin(M_PI * i / TAPS), 4));
    soundfile_write_samples("puff.wav", (ToneFile){.frames = TAPS}, taps);
    for (int i = 0; i < random_rounds() * STAGE_RIGS; i++) {
        g_autofree char *rig = stage_rig(i % STAGE_RIGS);
        run(rig, random_below(2) ? 3 : 32, traffic);
    }
}

static void nothing_clicks_and_no_voice_leaks(void **state)
{
    (void)state;
    run_every_rig((Traffic){MESSAGES, G_N_ELEMENTS(MESSAGES), 500, 0.02});
}

static void no_tail_clicks_as_engines_change(void **state)
{
    (void)state;
    run_every_rig((Traffic){TAKEOVER_MESSAGES, G_N_ELEMENTS(TAKEOVER_MESSAGES), 80, 0.08});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_clicks_and_no_voice_leaks),
        cmocka_unit_test(no_tail_clicks_as_engines_change),
    };
    return stage_run_tests(tests);
}
