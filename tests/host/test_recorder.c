// A long recording, on a clock that the test turns: its wear on the disk, and its parts.

#include <string.h>
#include <unistd.h>

#include "daemon/host/files/recorder.h"
#include "daemon/host/offline/wav.h"
#include "protocol/text/paths.h"
#include "protocol/text/score_parts.h"
#include "tests/support/soundfile.h"
#include "tests/support/text.h"

enum { HERTZ = 60, SECONDS = 120, LINES = HERTZ * SECONDS, WHOLE = 1 << 30 };

static _Atomic gint64 now;
static _Atomic int syncs;

gint64 g_get_monotonic_time(void)
{
    return now;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int fdatasync(G_GNUC_UNUSED int fd)
{
    syncs++;
    return 0;
}

static const char *record(int64_t part_bytes)
{
    const char *path = soundfile_path("show.score");
    Recorder *recorder = recorder_open(path, part_bytes, NULL);
    for (int i = 0; i < LINES; i++, now += G_USEC_PER_SEC / HERTZ) {
        recorder_add(recorder, (double)i / HERTZ,
                     &MESSAGE("/listener/position", INTEGER_ATOM(i), INTEGER_ATOM(0)));
        if (i % 10 == 0) {
            recorder_service(recorder);
            g_usleep(500);
        }
    }
    recorder_close(recorder);
    return path;
}

// Returns how many parts there were.
static int read_back(const char *path, int64_t whole_max)
{
    ScoreParts parts;
    assert_true(score_parts_open(&parts, path, whole_max, NULL));
    assert_float_equal(score_parts_seconds(&parts), (LINES - 1.0) / HERTZ, 1e-4);
    int count = 0, seen = 0;
    GError *error = NULL;
    do {
        count++;
        for (guint i = 0; i < parts.score.lines->len; i++, seen++) {
            ScoreLine *line = &g_array_index(parts.score.lines, ScoreLine, i);
            Message message;
            assert_true(score_parse(&parts.score, line, &message, NULL));
            assert_int_equal(message.count, 2);
            assert_int_equal(strtol(message.atoms[0].text, NULL, 10), seen);
            assert_true(parts.number > 1 || line->number == seen + 2);
        }
    } while (score_parts_next(&parts, &error));
    assert_null(error);
    assert_int_equal(seen, LINES);
    score_parts_close(&parts);
    return count;
}

TEST(the_disk_is_waited_for_twice_a_minute)
{
    syncs = 0;
    assert_int_equal(read_back(record(RECORDING_PART_BYTES), WHOLE), 1);
    assert_in_range(syncs, 2, SECONDS / 30 + 2);
}

TEST(parts_hold_every_line_once)
{
    const char *path = record(30000);
    assert_in_range(read_back(path, WHOLE), 4, 12);

    g_autofree char *second = path_of_part(path, 2);
    assert_true(g_str_has_suffix(second, "/show.part-2.score"));
    unlink(second);
    ScoreParts parts;
    GError *error = NULL;
    assert_true(score_parts_open(&parts, path, WHOLE, NULL));
    assert_false(score_parts_next(&parts, &error));
    assert_refusal(&error, "show.part-2.score: cannot open it");
    score_parts_close(&parts);
}

TEST(a_recording_too_large_to_read_whole_comes_in_pieces)
{
    assert_in_range(read_back(record(RECORDING_PART_BYTES), 160000), 20, 40);
}

TEST(a_new_recording_never_inherits_an_old_one_s_parts)
{
    assert_true(g_file_set_contents(soundfile_path("show.part-2.score"), "", 0, NULL));
    recorder_close(recorder_open(soundfile_path("show.score"), RECORDING_PART_BYTES, NULL));
    assert_false(g_file_test(soundfile_path("show.score"), G_FILE_TEST_EXISTS));
    assert_true(g_file_test(soundfile_path("show-2.score"), G_FILE_TEST_EXISTS));
}

TEST(a_render_that_will_pass_4_gb_is_rf64)
{
    const char *path = soundfile_path("out.wav");
    for (int hours = 1; hours < 40; hours += 38) {
        Frame expected = (Frame)hours * 3600 * 48000;
        assert_true(wav_close(
            wav_create(path, 48000, LAYOUT_STEREO, 2, FRAME_NEVER, expected, NULL), 0, NULL));
        g_autofree char *bytes = NULL;
        assert_true(g_file_get_contents(path, &bytes, NULL, NULL));
        assert_memory_equal(bytes, hours == 1 ? "RIFF" : "RF64", 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        soundfile_test(the_disk_is_waited_for_twice_a_minute),
        soundfile_test(parts_hold_every_line_once),
        soundfile_test(a_recording_too_large_to_read_whole_comes_in_pieces),
        soundfile_test(a_new_recording_never_inherits_an_old_one_s_parts),
        soundfile_test(a_render_that_will_pass_4_gb_is_rf64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
