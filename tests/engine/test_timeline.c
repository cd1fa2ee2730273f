// One timeline for live and offline runs. The live host here is played by the test, a period at a
// time, so each run is the same on any machine.

#include "daemon/scene/reader.h"
#include "protocol/text/score.h"
#include "tests/support/stage.h"

enum { BUNDLE_MAX = 4 };

typedef struct {
    Frame frame;
    char *text;
} Line;

static struct {
    Control *control;
    int period;
    Frame clock;
    GArray *audio;
    GArray *applied, *replies; // of Line: each message as it applied, and each reply as it left
} live;

static void note(GArray *lines, Frame frame, const Message *message)
{
    GString *text = g_string_new(NULL);
    score_append_message(text, message);
    g_array_append_vals(lines, &(Line){frame, g_string_free(text, FALSE)}, 1);
}

static void take_reply(void *context, const Peer *to, int count, const Message *reply, Frame when)
{
    (void)context, (void)to, (void)count, (void)when;
    note(live.replies, live.clock, reply);
}

static void take_record(void *context, const Message *message, bool is_joined G_GNUC_UNUSED)
{
    (void)context;
    note(live.applied, control_timeline(live.control)->now, message);
}

static void fail_refusal(void *context, const Peer *from, const char *address, const char *text)
{
    (void)context, (void)from;
    fail_msg("%s: %s", address, text);
}

static void ignore_log(void *context, const char *text, bool is_fault)
{
    (void)context, (void)text, (void)is_fault;
}

static void clear_line(gpointer line)
{
    g_free(((Line *)line)->text);
}

static GArray *lines_new(void)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_array_set_clear_func(lines, clear_line);
    return lines;
}

static const Line *line_at(const GArray *lines, guint index)
{
    assert_true(index < lines->len);
    return &g_array_index(lines, Line, index);
}

static void go_live(const char *scene, int period, bool is_exact)
{
    stage_write_scene(scene);
    Faults faults;
    faults_init(&faults, soundfile_path("scene.ini"));
    Host host = {
        .send = take_reply, .log = ignore_log, .refused = fail_refusal, .record = take_record};
    live = (typeof(live)){
        control_new(scene_read(&faults), &(ControlOptions){STAGE_RATE, .host = host}, NULL),
        period,
        0,
        g_array_new(FALSE, TRUE, sizeof(float)),
        lines_new(),
        lines_new()};
    faults_clear(&faults);
    control_begin(live.control);
    control_set_period(live.control, period, is_exact);
    control_service(live.control, 0);
}

static void go_quiet(void)
{
    control_free(live.control);
    g_array_unref(live.audio);
    g_array_unref(live.applied);
    g_array_unref(live.replies);
}

// The engine's clock moves only once the period is done, so the control does not yet know of it.
static void begin_period(void)
{
    g_array_set_size(live.audio, live.clock + live.period);
    engine_render(control_engine(live.control), NULL,
                  (float *[]){&g_array_index(live.audio, float, live.clock)}, live.period);
}

static void play_until(Frame frame)
{
    while (live.clock < frame) {
        if (live.audio->len == live.clock)
            begin_period();
        live.clock += live.period;
        control_service(live.control, live.clock);
    }
}

// What has been heard, without the limiter's delay.
static const float *heard(void)
{
    return (float *)live.audio->data + engine_latency(control_engine(live.control), 0);
}

// `when` is 0 for at once.
static void send_live(Frame when, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, " | ", BUNDLE_MAX);
    g_autoptr(GPtrArray) atoms = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Message messages[BUNDLE_MAX];
    for (int i = 0; parts[i]; i++) {
        g_ptr_array_add(atoms, g_array_new(FALSE, FALSE, sizeof(Atom)));
        assert_true(score_split_message(parts[i], atoms->pdata[i], &messages[i], NULL));
    }
    control_advance(live.control, live.clock);
    control_submit(live.control, messages, (int)atoms->len, when, &(Peer){.type = PEER_UDP});
}

static Frame longest_wait(void)
{
    return 2 * live.period + STAGE_RATE / 100;
}

static const char SCENE[] = MONO
    "[server]\nresampler = cubic\nvoices = 64\nemitters = 512\n" // quick to start
    "[sound hum]\nloop = yes\ngain = 0.02\ntags = t\nrandom_pitch = -2 2\n[bus b]\ngain = 0.7\n"
    "[emitter a]\nsound = hum\n[param p]\nstale = 0.02\n[clock]\ntempo = 900\n"
    "[curve c]\ninput = p\npoints = 0 0, 1 -12\n[bus master]\ncurves = c\n"
    "[scatter s]\nsound = blip\ngain = 0.02\ninterval = 0.01 0.05\n"
    "[cue loop]\ndo = /emitter/a/pitch 1 0.01\ndo = /at 0.013 /emitter/a/pitch 0\n"
    "do = /at 0.031 /cue/loop\n";

static const char *const CHOICES[] = {
    "/emitter/a/gain 0.03 0.02",
    "/emitter/a/gain 0.01",
    "/emitter/{a,x}/db -30",
    "/emitter/a/bus b",
    "/emitter/a/stop 0.01",
    "/emitter/a/play",
    "/emitter/a/spawn hum",
    "/emitter/b/spawn hum tags u",
    "/emitter/b/spawn tone gain 0.02 loop 1",
    "/play hum max_instances 3",
    "/tag/t/kill",
    "/tag/t/fade 0.5 0.03",
    "/tag/t/gain 0.9",
    "/tag/t/lease 0.02",
    "/tag/u/crossfade t 0.01",
    "/bus/b/mute 1",
    "/bus/b/mute 0",
    "/sound/hum/bus b",
    "/sound/hum/gain 0.015",
    "/emitter/a/pause 0",
    "/emitter/a/pause 1",
    "/emitter/a/position 2 0 0",
    "/emitter/a/position 4 0 0 | /listener/position 1 0 0",
    "/param/p 1",
    "/cue/loop",
    "/cue/loop/stop",
    "/at beat /tag/t/gain 0.3",
    "/at 0.004 /emitter/a/seek 0.2",
    "/clock/start | /emitter/a/play",
    "/clock/tempo 700",
    "/scatter/s/stop",
    "/scatter/s/play",
    "/server/panic",
    "/server/reset",
};

static void check_one_run(int period, bool is_exact)
{
    enum { END = STAGE_RATE / 2 };
    go_live(SCENE, period, is_exact);
    while (live.clock < END - STAGE_RATE / 10) {
        play_until(live.clock + 1 + random_below(600));
        if (is_exact && random_below(2))
            begin_period();
        Frame when = random_below(2) ? live.clock + random_below(3000) : 0;
        send_live(when, CHOICES[random_below(G_N_ELEMENTS(CHOICES))]);
    }
    play_until(END + STAGE_RATE / 10);

    stage_open(SCENE);
    for (guint i = 0; i < live.applied->len; i++) {
        const Line *line = line_at(live.applied, i);
        stage_send((double)line->frame / STAGE_RATE, "%s", line->text);
    }
    assert_true(stage_peak(0, 0, 0.5) > 0.005);
    assert_between(stage_difference_db(heard(), 0, 0, 0.5), -400, -130);
    go_quiet();
}

static void a_live_run_gives_the_samples_of_its_recording_s_render(void **state)
{
    (void)state;
    for (int run = 0; run < 60 * random_rounds(); run++)
        check_one_run(32 << run % 6, run / 6 % 2);
}

static void a_message_for_now_waits_little_and_a_timetag_not_at_all(void **state)
{
    (void)state;
    for (int period = 16; period <= 4096; period *= 2) {
        go_live(MONO, period, false);
        for (guint i = 0; i < 200; i += 2) {
            Frame arrival = live.clock, when = arrival + longest_wait() + random_below(500);
            send_live(when, "/param/timed 1");
            play_until(arrival + random_below((int)(when - arrival)));
            arrival = live.clock;
            send_live(0, "/param/now 1");
            play_until(when + period);
            bool is_timed_first = strstr(line_at(live.applied, i)->text, "timed");
            assert_int_equal(line_at(live.applied, i + !is_timed_first)->frame, when);
            assert_in_range(line_at(live.applied, i + is_timed_first)->frame, arrival,
                            arrival + longest_wait());
        }
        go_quiet();
    }
}

static void what_is_due_later_holds_nothing_up(void **state)
{
    (void)state;
    go_live(MONO "[emitter drum]\nsound = blip\n", 256, false);
    send_live(0, "/at 0.039 /emitter/drum/play");
    send_live(0, "/emitter/drum/position 1 0 0 | /listener/position 2 0 0");
    assert_int_equal(line_at(live.applied, 2)->frame, 0);
    go_quiet();
}

static void a_query_gives_the_present(void **state)
{
    (void)state;
    for (Frame due = 100; due < 2500; due += 100) {
        go_live(MONO, 256, false);
        send_live(due, "/tag/t/gain 0.5");
        send_live(0, "/tag/t/gain");
        play_until(3000);
        const Line *reply = line_at(live.replies, 0);
        assert_string_equal(reply->text, reply->frame < due ? "/tag/t/gain 1" : "/tag/t/gain 0.5");
        assert_in_range(reply->frame, 0, due > longest_wait() ? 0 : longest_wait());
        go_quiet();
    }
}

// The shots are 0.5 for 0.1 s and the tail is silent, so all is over 0.1 s after the last shot.
static void what_a_stop_ends_never_sounds_after_it(void **state)
{
    (void)state;
    go_live(MONO "[cue fire]\ndo = /play blip gain 0.5\ndo = /at 0.0667 /cue/fire\n"
                 "[cue cease]\ndo = /cue/fire/stop\n",
            256, false);
    play_until(STAGE_RATE / 10);
    for (guint burst = 0; burst < 50; burst++) {
        send_live(0, "/cue/fire");
        play_until(live.clock + 1 + random_below(STAGE_RATE / 5));
        send_live(0, "/cue/cease");
        Frame stop = line_at(live.applied, 2 * burst + 1)->frame;
        play_until(stop + STAGE_RATE / 4);
        assert_true(signal_peak(heard() + stop - STAGE_RATE / 15, STAGE_RATE / 15 + 1) > 0.2);
        assert_true(signal_peak(heard() + stop + STAGE_RATE / 10, STAGE_RATE / 10) == 0);
    }
    go_quiet();
}

static void a_reset_starts_a_large_scene_s_stems_together(void **state)
{
    (void)state;
    // The two cancel to the frame, or leave a difference.
    g_autoptr(GString) scene = g_string_new(MONO "[emitter first]\nsound = hum\nloop = yes\n");
    for (int i = 0; i < 2000; i++)
        g_string_append_printf(scene, "[emitter e%d]\nsound = flat\ngain = 0\nposition = 1 0 0\n",
                               i);
    g_string_append(scene, "[emitter last]\nsound = hum\nloop = yes\noffset = 0.005\n");
    go_live(scene->str, 64, false);
    play_until(6400);
    send_live(0, "/server/reset");
    play_until(19200);
    assert_near(signal_peak(heard() + 12800, 4800), 0, 1e-6);
    go_quiet();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_live_run_gives_the_samples_of_its_recording_s_render),
        cmocka_unit_test(a_message_for_now_waits_little_and_a_timetag_not_at_all),
        cmocka_unit_test(what_is_due_later_holds_nothing_up),
        cmocka_unit_test(a_query_gives_the_present),
        cmocka_unit_test(what_a_stop_ends_never_sounds_after_it),
        cmocka_unit_test(a_reset_starts_a_large_scene_s_stems_together),
    };
    return stage_run_tests(tests);
}
