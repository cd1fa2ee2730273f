// offline HOURS
//
// Churns through fresh names, tags and parameters, with cues, scatters, dumps and reloads. The heap
// must be no larger at the end than it was half-way, by when every table has filled.

#include <malloc.h>
#include <stdio.h>

#include "daemon/scene/reader.h"
#include "protocol/text/score.h"
#include "tests/support/stage.h"

// The control thread's work does not depend on the rate, and a day passes six times as fast.
enum { RATE = 8000, HOUR = 3600, SLACK_BYTES = 256 << 10 };

static int hours;

static const char SCENE[] = "[curve die]\ninput = release_time\npoints = 0 0, 0.5 -60\n"
                            "[sound hum]\nloop = yes\ncurves = die\n"
                            "[emitter own]\nsound = hum\nposition = 3 0 0\n"
                            "[scatter drips]\nsound = blip\ninterval = 0.5 2\n"
                            "[cue pulse]\ndo = /play blip\ndo = /at bar /cue/pulse\n";

// Each is sent at its own interval, with the second in place of N.
static const struct {
    int interval;
    const char *text;
} CHURN[] = {
    {1, "/emitter/shotN/spawn blip 1 0 2 tags \"aN bN\" random_pitch -2 2"},
    {1, "/param/pN 0.5 1"},
    {1, "/param/qN 1"},
    {1, "/play blip tags aN"},
    {1, "/tag/aN/fade 0 2"},
    {1, "/emitter/shotN/level"},
    {3, "/emitter/loopN/spawn hum 0 0 5 tags leaseN"},
    {3, "/tag/leaseN/lease 2"},
    {5, "/ambience/airN/spawn hum weight_param pN"},
    {5, "/at 2 /ambience/airN/stop 1"},
    {7, "/server/subscribe /emitter/shotN/level 5"},
    {60, "/server/sync N"},
    {600, "/server/dump"},
    {900, "/server/reload"},
    {HOUR, "/server/reset"},
    {HOUR, "/cue/pulse"},
};

static void note_sound(void *loudest, const float *const *channels, int frames)
{
    if (frames)
        *(float *)loudest = MAX(*(float *)loudest, fabsf(channels[0][0]));
}

static void ignore_reply(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const Message *message,
                         G_GNUC_UNUSED Frame when)
{
}

static void fail_on_fault(G_GNUC_UNUSED void *context, const char *text, bool is_fault)
{
    if (is_fault)
        fail_msg("%s", text);
}

static void fail_on_refusal(G_GNUC_UNUSED void *context, G_GNUC_UNUSED int line,
                            const char *address, const char *text)
{
    fail_msg("%s: %s", address, text);
}

static void churn(Offline *offline, int second)
{
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    g_autofree char *number = g_strdup_printf("%d", second);
    offline_advance(offline, (Frame)second * RATE);
    for (size_t i = 0; i < G_N_ELEMENTS(CHURN); i++) {
        if (second % CHURN[i].interval)
            continue;
        g_autoptr(GString) text = g_string_new(CHURN[i].text);
        g_string_replace(text, "N", number, 0);
        Message message;
        assert_true(score_split_message(text->str, atoms, &message, NULL));
        offline_send(offline, &message, 1, 0);
    }
}

static void memory_and_descriptors_stay_flat(void **state)
{
    (void)state;
    stage_write_scene(SCENE);
    Faults faults;
    faults_init(&faults, soundfile_path("scene.ini"));
    Scene *scene = scene_read(&faults);
    faults_clear(&faults);
    assert_non_null(scene);
    float loudest;
    Offline *offline = offline_new(scene,
                                   &(OfflineOptions){RATE, 1024, .context = &loudest, note_sound,
                                                     ignore_reply, fail_on_refusal, fail_on_fault},
                                   NULL);
    size_t half_way = 0;
    unsigned descriptors = open_descriptors();
    for (int hour = 1; hour <= hours; hour++) {
        loudest = 0;
        for (int second = (hour - 1) * HOUR; second < hour * HOUR; second++)
            churn(offline, second);
        struct mallinfo2 heap = mallinfo2();
        size_t bytes = heap.uordblks + heap.hblkhd;
        printf("hour %2d: heap %zu kB, %u descriptors\n", hour, bytes >> 10, open_descriptors());
        fflush(stdout);
        half_way = hour <= (hours + 1) / 2 ? MAX(half_way, bytes) : half_way;
        assert_in_range(bytes, 1, half_way + SLACK_BYTES);
        assert_int_equal(open_descriptors(), descriptors);
        assert_true(loudest > 0.01 && loudest <= 1);
    }
    offline_free(offline);
}

int main(int argc, char **argv)
{
    hours = argc == 2 ? (int)g_ascii_strtoll(argv[1], NULL, 10) : 0;
    if (hours < 6) {
        fputs("Usage: offline HOURS, at least 6, as the tables take 3 to fill\n", stderr);
        return EXIT_USAGE;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_and_descriptors_stay_flat)};
    return stage_run_tests(tests);
}
