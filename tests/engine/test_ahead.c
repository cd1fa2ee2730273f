// A live server sends scheduled messages ahead. Whatever arrives meanwhile, all must end as the
// order of time would have it, which is how a render has it.

#include "daemon/scene/reader.h"
#include "protocol/text/score.h"
#include "tests/support/stage.h"

enum { PERIOD = 64, FRAMES_APART = 320, END = 12800 };

static const char SCENE[] =
    MONO "[server]\nresampler = cubic\nvoices = 16\nemitters = 16\n" // quick to start
         "[sound flat]\nloop = yes\ngain = 0.1\ntags = t\n[bus b]\ngain = 0.7\n"
         "[emitter a]\nsound = flat\n";

static const char *const CHOICES[] = {
    "/emitter/a/gain 0.2",
    "/emitter/a/gain 0.3",
    "/emitter/*/db -30",
    "/emitter/a/bus b",
    "/emitter/a/stop",
    "/emitter/a/spawn flat",
    "/emitter/b/spawn flat",
    "/play flat",
    "/tag/t/kill",
    "/tag/t/fade 0.5 0",
    "/tag/t/gain 0.9",
    "/bus/b/mute 1",
    "/bus/b/mute 0",
    "/sound/flat/bus b",
    "/sound/flat/gain 0.15",
    "/emitter/a/pause 0",
    "/emitter/a/pause 1",
    "/tag/u/crossfade t 0.01",
    "/emitter/a/position 2 0 0",
    "/emitter/a/position 4 0 0",
};

static void ignore_reply(void *context, const Peer *to, int count, const Message *reply, Frame when)
{
    (void)context, (void)to, (void)count, (void)reply, (void)when;
}

static void fail_refusal(void *context, const Peer *from, const char *address, const char *text)
{
    (void)context, (void)from;
    fail_msg("%s: %s", address, text);
}

// All arrive at once, in this order, each for its own frame. Returns the last sample.
static float play_live(const char *scene, const char *const *texts, const Frame *frames, int count)
{
    stage_write_scene(scene);
    Faults faults;
    faults_init(&faults, soundfile_path("scene.ini"));
    ControlOptions options = {STAGE_RATE, .host = {.send = ignore_reply, .refused = fail_refusal}};
    Control *control = control_new(scene_read(&faults), &options, NULL);
    faults_clear(&faults);
    control_set_period(control, PERIOD);
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    for (int i = 0; i < count; i++) {
        g_autofree char *text = g_strdup(texts[i]);
        Message message;
        assert_true(score_split_message(text, atoms, &message, NULL));
        control_submit(control, &message, 1, frames[i], &(Peer){.type = PEER_UDP});
    }
    float audio[PERIOD];
    for (Frame now = 0; now < END; now += PERIOD) {
        control_service(control, now);
        engine_render(control_engine(control), NULL, (float *[]){audio}, PERIOD);
    }
    control_free(control);
    return audio[PERIOD - 1];
}

static void expect_as_in_a_render(const char *const *texts, const Frame *frames, int count)
{
    stage_open(SCENE);
    g_autoptr(GString) story = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(story, "\n%" G_GINT64_FORMAT " %s", frames[i], texts[i]);
    for (Frame frame = 0; frame < END; frame += FRAMES_APART)
        for (int i = 0; i < count; i++)
            if (frames[i] == frame)
                stage_send((double)frame / STAGE_RATE, "%s", texts[i]);
    double expected = stage_sample(0, (double)END / STAGE_RATE),
           live = play_live(SCENE, texts, frames, count);
    if (fabs(live - expected) > 1e-6)
        fail_msg("%g, and not %g, after%s", live, expected, story->str);
}

static void a_message_for_an_earlier_frame_does_not_undo_one_sent_ahead(void **state)
{
    (void)state;
    for (size_t first = 0; first < G_N_ELEMENTS(CHOICES); first++)
        for (size_t second = 0; second < G_N_ELEMENTS(CHOICES); second++)
            expect_as_in_a_render((const char *[]){CHOICES[first], CHOICES[second]},
                                  (Frame[]){5 * FRAMES_APART, (Frame)(second % 2 * FRAMES_APART)},
                                  2);
}

static void an_instance_sent_ahead_can_make_way_for_another(void **state)
{
    (void)state;
    expect_as_in_a_render(
        (const char *[]){"/play flat max_instances 1", "/play flat max_instances 1"},
        (Frame[]){5 * FRAMES_APART, 0}, 2);
}

// It takes effect just after, in the engine and in what the control thread remembers alike.
static void nothing_passes_a_panic_or_a_reset_that_was_sent_ahead(void **state)
{
    (void)state;
    const char *const clearings[] = {"/server/panic", "/server/reset"};
    for (size_t i = 0; i < G_N_ELEMENTS(clearings); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(CHOICES); j++) {
            const char *const texts[] = {"/tag/t/gain 0.4", clearings[i], CHOICES[j],
                                         "/emitter/c/spawn flat"};
            const Frame ahead = 5 * FRAMES_APART, last = 20 * FRAMES_APART;
            assert_near(
                play_live(SCENE, texts, (Frame[]){ahead - FRAMES_APART, ahead, 0, last}, 4),
                play_live(SCENE, texts, (Frame[]){ahead - FRAMES_APART, ahead, ahead, last}, 4),
                1e-6);
        }
    }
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
    assert_near(play_live(scene->str, (const char *[]){"/server/reset"}, (Frame[]){0}, 1), 0, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_for_an_earlier_frame_does_not_undo_one_sent_ahead),
        cmocka_unit_test(an_instance_sent_ahead_can_make_way_for_another),
        cmocka_unit_test(nothing_passes_a_panic_or_a_reset_that_was_sent_ahead),
        cmocka_unit_test(a_reset_starts_a_large_scene_s_stems_together),
    };
    return stage_run_tests(tests);
}
