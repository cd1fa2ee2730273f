// A new engine takes over from one that plays. This thread stands in for JACK's, a period at a
// time.

#include <stdlib.h>
#include <string.h>

#include "daemon/control/control.h"
#include "daemon/host/jack/playout.h"
#include "daemon/scene/reader.h"
#include "tests/support/building.h"
#include "tests/support/stage.h"

enum { PERIOD = 128, RAGGED_PERIOD = 100, FRAMES = 3 * STAGE_RATE / 2 };
// Each is a whole number of either period. The reload is over by the last.
enum { BLIP_AT = 12800, RELOAD_AT = 2 * BLIP_AT, AFTER = 4 * BLIP_AT };

static struct {
    Control *control;
    Playout *playout;
    int period, frames;
    bool panics;                  // just after the reload
    float heard[FRAMES + PERIOD]; // the last channel
} run;

static Deck present_deck(void)
{
    return (Deck){control_engine(run.control),
                  format_of_scene(control_scene(run.control), STAGE_RATE)};
}

// The last channel of each engine has the same port, and the others share one.
static void play_period(void)
{
    static float others[PERIOD], input[PERIOD];
    assert_true(run.frames < FRAMES);
    Buffers sets[] = {{run.playout->deck.format}, {run.playout->heard.format}};
    for (int i = 0; i < run.period; i++)
        input[i] = (float)(0.25 * sin(2 * M_PI * 997 * (run.frames + i) / STAGE_RATE));
    for (size_t set = 0; set < G_N_ELEMENTS(sets); set++) {
        sets[set].inputs[0] = input;
        for (int channel = 0, count = sets[set].format.outputs; channel < count; channel++)
            sets[set].outputs[channel] = channel == count - 1 ? run.heard + run.frames : others;
    }
    playout_render(run.playout, sets, G_N_ELEMENTS(sets), run.period, 0);
    run.frames += run.period;
}

static void settle(G_GNUC_UNUSED void *context, Engine *engine, G_GNUC_UNUSED Frame frame)
{
    while (queue_room(engine_commands(engine)) < engine_commands(engine)->capacity)
        play_period();
}

static void end_edit(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const Scene *replaced)
{
    Deck deck = present_deck();
    if (deck.engine == run.playout->deck.engine)
        return;
    engine_settle(deck.engine, control_timeline(run.control)->now);
    // A large scene takes a while to start, and the load leaves little time to make that up.
    for (int i = 0; i < 8; i++)
        play_period();
    run.playout->governor.load = 0.42;
    assert_true(playout_can_relay(run.playout));
    playout_begin_relay(run.playout, deck);
    playout_allow_crossfade(run.playout);
}

static bool plays_old_engine(G_GNUC_UNUSED void *context)
{
    return run.playout->relay;
}

static void ignore_reply(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const Peer *to,
                         G_GNUC_UNUSED int count, const Message *message, G_GNUC_UNUSED Frame when)
{
    assert_string_not_equal(message->address, "/error");
}

static void ignore_log(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *text, bool is_fault)
{
    assert_false(is_fault);
}

static void submit(const Message *message, Frame when)
{
    assert_true(control_submit(run.control, message, 1, when, &(Peer){.type = PEER_SERVER}));
}

static void service(void)
{
    control_service(run.control, engine_clock(run.playout->deck.engine));
}

static void write_scene(const char *first, const char *rest)
{
    // A sound that the scene names is loaded in time, however busy the machine is.
    const char *blip = strstr(rest, "[sound blip]") ? "" : "[sound blip]\n";
    g_autofree char *text = g_strconcat(first, blip, rest, NULL);
    assert_true(g_file_set_contents(soundfile_path("relay.ini"), text, -1, NULL));
}

static void open_scene(const char *first, const char *text)
{
    write_scene(first, text);
    Faults faults;
    faults_init(&faults, soundfile_path("relay.ini"));
    Scene *scene = scene_read(&faults);
    faults_clear(&faults);
    assert_non_null(scene);
    Host host = {.send = ignore_reply,
                 .log = ignore_log,
                 .end_edit = end_edit,
                 .settle = settle,
                 .plays_old_engine = plays_old_engine};
    run.playout = g_new0(Playout, 1);
    run.frames = 0;
    run.control =
        control_new(scene, &(ControlOptions){STAGE_RATE, .has_threads = true, .host = host}, NULL);
    assert_non_null(run.control);
    do {
        engine_settle(control_engine(run.control), 0);
        g_usleep(1000);
    } while (control_service(run.control, 0) || control_has_tasks(run.control));
    control_begin(run.control);
    control_set_period(run.control, run.period, false);
    playout_load(run.playout, present_deck(), true);
    playout_lend(run.playout);
}

// Gives what the scene's last channel plays, for g_free(). The scene is `first` and `text`. On
// the way an `edit` takes the place of `first`.
static float *play_between(const char *first, const char *edit, const char *text)
{
    open_scene(first, text);
    while (run.frames < FRAMES) {
        if (run.frames == BLIP_AT)
            submit(&MESSAGE("/emitter/e/spawn", TEXT_ATOM("blip"), FLOAT_ATOM(0), FLOAT_ATOM(0),
                            FLOAT_ATOM(-1)),
                   BLIP_AT + 4 * PERIOD);
        if (run.frames == RELOAD_AT && edit) {
            write_scene(edit, text);
            // A timed message leaves the server's present off the grid of the engine's blocks.
            submit(&MESSAGE("/server/reload"), RELOAD_AT + run.period + 7);
            for (service(); run.frames == RELOAD_AT && control_is_reloading(run.control); service())
                g_usleep(1000);
            assert_true(run.playout->relay);
            if (run.panics)
                submit(&(Message){.address = "/server/panic"}, 0);
        }
        assert_true(run.frames < AFTER || !run.playout->relay);
        service();
        play_period();
    }
    control_free(run.control);
    g_free(run.playout);
    return g_memdup2(run.heard, sizeof run.heard);
}

static float *play(const char *text, const char *edit)
{
    return play_between(MONO, edit, text);
}

static const char *const EDITS[] = {
    MONO "[server]\nvoices = 77\n",
    MONO "[output before]\nlayout = stereo\n",
};

// The output is not the first, so an edit can move it.
#define LAST "[output last]\nlayout = mono\n"

static void assert_unharmed(const char *text, double most_db)
{
    for (size_t edit = 0; edit < G_N_ELEMENTS(EDITS); edit++) {
        run.period = edit ? PERIOD : RAGGED_PERIOD;
        g_autofree float *plain = play(text, NULL), *error = play(text, EDITS[edit]);
        double level = decibels(signal_rms(plain + AFTER, FRAMES - AFTER));
        assert_true(level > -70);
        for (int i = 0; i < FRAMES; i++)
            error[i] -= plain[i];
        assert_below(decibels(signal_peak(error, FRAMES)) - level, most_db);
    }
}

static void a_tone_goes_on_as_if_nothing_had_happened(void **state)
{
    (void)state;
    assert_unharmed(LAST "[emitter tone]\nsound = tone\nloop = yes\ngain = 0.5\n"
                         "[speaker last.centre]\ndelay = 0.04\n",
                    -90);
}

#define MICROPHONE "[sound mic]\ninput = 1\n[emitter mic]\nsound = mic\n"

static void so_does_a_live_input(void **state)
{
    (void)state;
    assert_unharmed(LAST MICROPHONE "reverb = 1\n[reverb r]\n[speaker last.centre]\ndelay = 0.04\n",
                    -80);
}

static void what_is_slow_to_settle_stays_settled(void **state)
{
    (void)state;
    assert_unharmed(LAST MICROPHONE
                    "[bus master]\neffects = notch squeeze\n"
                    "[effect notch]\ntype = peak\nfrequency = 1000\nq = 40\ndb = 12\n"
                    "[effect squeeze]\ntype = compressor\nthreshold = -40\nattack = 0.5\n",
                    -60);
    assert_unharmed(LAST MICROPHONE "bus = ducked\n[sound blip]\n[bus world]\nrelease = 2\n"
                                    "[bus ducked]\ncurves = duck\n"
                                    "[curve duck]\ninput = world.level\npoints = -50 0, -30 -12\n",
                    -60);
}

static void reverbs_ring_on(void **state)
{
    (void)state;
    assert_unharmed(LAST "[sound blip]\nreverb = 1\n[reverb r]\ndecay = 5\npredelay = 0.4\n"
                         "[speaker last.centre]\ndelay = 0.04\n",
                    -80);
    assert_unharmed(
        LAST "[sound blip]\nreverb = 1\n[reverb r]\nfile = noise1.wav\ndb = -50\npredelay = 0.4\n",
        -80);
}

static void effects_ring_on(void **state)
{
    (void)state;
    assert_unharmed(LAST "[sound blip]\n[bus world]\neffects = e\n"
                         "[effect e]\ntype = delay\ntime = 0.3\nfeedback = 0.8\n",
                    -80);
    assert_unharmed(LAST "[sound blip]\ndb = -50\n[speaker last.centre]\neffects = e\n"
                         "[effect e]\ntype = convolution\nfile = noise1.wav\n",
                    -80);
}

// The two engines then feed the same tail differently.
static void an_edit_that_also_changes_a_sound_leaves_no_click_in_a_tail(void **state)
{
    (void)state;
    const char *const tails[] = {
        "[reverb r]\ndamping = 0\n",
        "[reverb r]\nfile = noise1.wav\n",
        "[bus master]\neffects = e\n[effect e]\ntype = delay\ntime = 0.3\n",
    };
    run.period = RAGGED_PERIOD;
    for (size_t i = 0; i < G_N_ELEMENTS(tails); i++) {
        g_autofree char *text = g_strconcat(
            LAST
            "[emitter hum]\nsound = hum\nloop = yes\nreverb = 1\ncurves = rise\n"
            "[sound blip]\ngain = 0\n[curve rise]\ninput = attack_time\npoints = 0 -96, 0.2 0\n",
            tails[i], NULL);
        g_autofree float *heard = play(text, MONO "[server]\nvoices = 77\n[sound hum]\ndb = -12\n");
        assert_true(signal_rms(heard + AFTER, FRAMES - AFTER) > 0.01);
        assert_below(signal_click_db(heard, FRAMES, STAGE_RATE), NO_CLICK);
    }
}

#define ECHO "[effect e]\ntype = delay\ntime = 0.01\n"

// Its new instance has never been set to a time.
static void an_echo_that_the_edit_turns_off_takes_no_tail(void **state)
{
    (void)state;
    const char *text = LAST "[emitter hum]\nsound = hum\nloop = yes\n[sound blip]\ngain = 0\n[bus "
                            "master]\neffects = e\n";
    run.period = RAGGED_PERIOD;
    g_autofree float *heard =
        play_between(MONO ECHO, MONO ECHO "mix = 0\n[server]\nvoices = 77\n", text);
    assert_db_near(signal_peak(heard + AFTER, FRAMES - AFTER), 0.5, 0.01);
    assert_below(signal_click_db(heard + BLIP_AT, FRAMES - BLIP_AT, STAGE_RATE), NO_CLICK);
}

static void a_panic_during_the_relay_ends_the_tails(void **state)
{
    (void)state;
    run.period = PERIOD;
    run.panics = true;
    g_autofree float *heard =
        play(LAST "[sound blip]\nreverb = 1\n[reverb r]\ndecay = 5\n", EDITS[0]);
    run.panics = false;
    assert_true(signal_peak(heard, RELOAD_AT) > 0.1);
    assert_near(signal_peak(heard + AFTER, FRAMES - AFTER), 0, 1e-7);
}

// The rays are cast on another thread, so no two runs have the same samples.
static void a_room_rings_on(void **state)
{
    (void)state;
    g_autoptr(GString) scene = g_string_new(LAST "[sound blip]\nfile = noise.wav\n[acoustics]\n");
    float *noise = signal_noise(STAGE_RATE / 10);
    soundfile_write_samples("noise.wav", (ToneFile){.frames = STAGE_RATE / 10}, noise);
    free(noise);
    building_begin(scene, "hall", 0.05, 0.05, 0.05);
    building_add_room(scene, (Vec3){-6, -2, -7}, (Vec3){13, 8, 16}, -1, -1);
    run.period = PERIOD;
    g_autofree float *plain = play(scene->str, NULL);
    g_autofree float *edited = play(scene->str, EDITS[1]);
    double level = signal_rms(plain + AFTER, FRAMES - AFTER);
    assert_true(decibels(level) > -70);
    assert_db_near(signal_rms(edited + AFTER, FRAMES - AFTER), level, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tone_goes_on_as_if_nothing_had_happened),
        cmocka_unit_test(so_does_a_live_input),
        cmocka_unit_test(what_is_slow_to_settle_stays_settled),
        cmocka_unit_test(reverbs_ring_on),
        cmocka_unit_test(effects_ring_on),
        cmocka_unit_test(an_edit_that_also_changes_a_sound_leaves_no_click_in_a_tail),
        cmocka_unit_test(an_echo_that_the_edit_turns_off_takes_no_tail),
        cmocka_unit_test(a_panic_during_the_relay_ends_the_tails),
        cmocka_unit_test(a_room_rings_on),
    };
    return stage_run_tests(tests);
}
