// Sounds that follow one another: playlists, `next`, `queue` and markers, each to the frame.

#include <string.h>

#include "tests/support/joining.h"

// At 240 beats a minute a bar is a second. The fight has an upbeat of 0.25 s, and rings on for as
// long.
#define SONG                                                    \
    MONO "[clock]\ntempo = 240\n"                               \
         "[sound intro]\nfile = f.wav\nexit = 1\n"              \
         "[sound calm]\nfile = d.wav\nloop = yes\ngain = 0.5\n" \
         "[sound fight]\nfile = f.wav\nentry = 0.25\nexit = 1.75\nloop = yes\ngain = 2\n"
#define LIST MONO "[sound list]\nsounds = a b a c\norder = sequence\nloop = yes\n"

static void a_playlist_has_no_gaps_at_any_period(void **state)
{
    (void)state;
    expect_silence();
    expect_files("abacabac", 0.0101);
    static const int periods[] = {16, 37, 256, 4096};
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
        stage_open_with(LIST, (StageOptions){.period = periods[i], .origin = (Frame)i << 40});
        stage_send(0.0101, "/emitter/m/spawn list");
        assert_as_expected(0, 2.7);
    }
}

static void streamed_files_are_joined_as_exactly(void **state)
{
    (void)state;
    stage_open(SONG "[sound f]\nstream = yes\n[sound e]\nstream = yes\n");
    stage_send(
        0,
        "/sound/calm/stream yes | /emitter/m/spawn f | /emitter/m/queue e | /emitter/m/queue calm");
    stage_send(4.5, "/emitter/m/next f");
    expect_silence();
    expect_files("fe", 0);
    expect_file('d', 3, 0.5);
    expect_file('d', 4, 0.5);
    expect_file('f', 5, 1);
    assert_as_expected(0, 8);
}

// One file that is the parts end to end is played at the same pitch, and so resampled across each
// joint.
static void a_pitched_joint_is_as_one_file(void **state)
{
    (void)state;
    g_autoptr(GArray) whole = g_array_new(FALSE, FALSE, sizeof(float));
    for (const char *name = "abacabac"; *name; name++) {
        int frames;
        const float *file = joining_file(*name, &frames);
        g_array_append_vals(whole, file, frames);
    }
    soundfile_write_samples("whole.wav", (ToneFile){.frames = whole->len}, (float *)whole->data);
    static const char *const ways[] = {
        "/emitter/m/spawn list pitch %s",
        "/emitter/m/spawn a pitch %s | /emitter/m/queue b | /emitter/m/queue a | /emitter/m/queue "
        "c | /emitter/m/queue list"};
    for (const char *const *pitch = (const char *[]){"3.3", "-5", "12", NULL}; *pitch; pitch++) {
        stage_open(LIST);
        stage_send(0, "/emitter/m/spawn whole pitch %s", *pitch);
        g_autofree float *unbroken = stage_copy(0, 0, 1.3);
        for (size_t way = 0; way < G_N_ELEMENTS(ways); way++) {
            stage_open(LIST);
            g_auto(GStrv) halves = g_strsplit(ways[way], "%s", 2);
            stage_send(0, "%s%s%s", halves[0], *pitch, halves[1]);
            assert_below(stage_difference_db(unbroken, 0, 0, 1.3), -90);
        }
    }
}

static double chord_at(double seconds)
{
    return (tone_at(110, 0, seconds) + tone_at(277, 0, seconds) + tone_at(831, 0, seconds)) / 3;
}

static void write_chord(const char *name, int rate, Frame first, Frame end)
{
    g_autofree float *samples = g_new(float, end - first);
    for (Frame i = first; i < end; i++)
        samples[i - first] = (float)chord_at((double)i / rate);
    soundfile_write_samples(name, (ToneFile){.rate = rate, .frames = end - first}, samples);
}

// The second cut leaves no whole number of the server's frames, so what follows it is up to half
// a frame early or late.
static void a_note_that_was_cut_is_joined_at_any_rate(void **state)
{
    (void)state;
    for (const int *rate = (const int[]){44100, 22050, 96000, 0}; *rate; rate++) {
        Frame cuts[] = {0, *rate / 2, *rate + 17, 3 * *rate / 2};
        for (int i = 0; i < 3; i++)
            write_chord((const char *[]){"cut1.wav", "cut2.wav", "cut3.wav"}[i], *rate, cuts[i],
                        cuts[i + 1]);
        for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
            stage_open(is_streamed ? MONO "[sound cut2]\nstream = yes\n" : MONO);
            stage_send(0, "/emitter/m/spawn cut1 | /emitter/m/queue cut2 | /emitter/m/queue cut3");
            double error = 0;
            for (int frame = 0; frame < STAGE_RATE * 9 / 10; frame++) {
                double seconds = (double)frame / STAGE_RATE;
                error = fmax(error, fabs(stage_sample(0, seconds) - chord_at(seconds)));
            }
            assert_below(decibels(error), -90);
            assert_below(stage_click_db(0, 0.1, 1.4), NO_CLICK);
        }
    }
}

static void a_joint_holds_while_the_pitch_glides(void **state)
{
    (void)state;
    stage_open(MONO "[sound x]\nsounds = hum hum\norder = sequence\nloop = yes\n");
    stage_send(0, "/emitter/m/spawn x | /emitter/m/pitch 12 6");
    assert_below(stage_click_db(0, 0.1, 6), -90);
}

static void three_lines_are_queued_and_interrupted(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/server/subscribe /event/ended");
    stage_send(0.1, "/emitter/npc/queue a");
    stage_send(0.2, "/emitter/npc/queue b | /emitter/npc/queue c");
    assert_string_equal(stage_ask_text(0.5, "/emitter/npc/sound"), "b");
    assert_near(stage_ask(0.6, "/emitter/npc/time"), 0.25, 1e-6);
    stage_replies();
    stage_send(2, "/emitter/npc/queue a | /emitter/npc/queue b | /emitter/npc/queue c");
    assert_contains(stage_replies(), "1.2 /event/ended npc finished");
    stage_send(2.3, "/emitter/npc/spawn d");
    stage_send(4, "/emitter/npc/queue a | /emitter/npc/queue b | /emitter/npc/queue c");
    stage_send(4.3, "/emitter/npc/next d");
    expect_silence();
    expect_files("abc", 0.1);
    expect_files("a", 2);
    expect_files("d", 2.3);
    expect_files("abd", 4);
    assert_as_expected(0, 2.25);
    assert_as_expected(2.32, 7);
    assert_string_equal(stage_ask_text(8, "/emitter/npc/state"), "stopped");
}

static void a_line_that_comes_on_the_last_frame_follows_on(void **state)
{
    (void)state;
    for (int late = -1; late <= 1; late++) {
        stage_open(MONO);
        stage_send(0, "/emitter/npc/spawn a");
        stage_send(0.25 + (double)late / STAGE_RATE, "/emitter/npc/queue b");
        expect_silence();
        expect_file('a', 0, 1);
        expect_file('b', 0.25 + (double)MAX(late, 0) / STAGE_RATE, 1);
        assert_as_expected(0, 1);
    }
}

static void expect_song(double fight)
{
    expect_silence();
    expect_file('f', 0, 1);
    for (int bar = 1; bar < fight; bar++)
        expect_file('d', bar, 0.5);
    for (int lap = 0; lap < 5; lap++)
        expect_file('f', fight - 0.25 + 1.5 * lap, 2);
}

static void play_song(void)
{
    stage_open(SONG);
    stage_send(0, "/clock/start | /emitter/m/spawn intro | /emitter/m/queue calm");
}

static void an_upbeat_leads_into_the_bar_however_often_it_is_asked_for(void **state)
{
    (void)state;
    static const double seconds[][3] = {
        {2.1, 2.1, 3}, {2.1, 2.5, 3}, {2.1, 2.9, 3}, {2.75, 2.75, 3}, {2.76, 2.9, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(seconds); i++) {
        for (const char *const *joint = (const char *[]){"bar", "end", NULL}; *joint; joint++) {
            play_song();
            stage_send(seconds[i][0], "/emitter/m/next fight %s", *joint);
            stage_send(seconds[i][1], "/emitter/m/next fight %s", *joint);
            expect_song(seconds[i][2]);
            assert_as_expected(0, 8);
        }
    }
}

static void the_latest_request_wins(void **state)
{
    (void)state;
    play_song();
    stage_send(2.1, "/emitter/m/next a");
    stage_send(2.9, "/emitter/m/next fight bar");
    expect_song(4);
    assert_as_expected(0, 6);

    play_song();
    stage_send(2.1, "/emitter/m/next fight bar");
    stage_send(2.8, "/emitter/m/next a");
    expect_silence();
    expect_file('d', 2, 0.5);
    expect_file('a', 3, 1);
    assert_as_expected(2.82, 5);
}

static void a_lap_s_own_upbeat_gives_way(void **state)
{
    (void)state;
    for (int is_late = 0; is_late < 2; is_late++) {
        stage_open(SONG);
        stage_send(0, "/emitter/m/spawn fight");
        stage_send(is_late ? 1.6 : 1, "/emitter/m/next a");
        expect_silence();
        expect_file('f', 0, 2);
        expect_file('a', 1.75, 1);
        assert_as_expected(is_late ? 1.62 : 0, 4);
    }
}

static void on_a_beat_the_old_sound_stops_through_its_release(void **state)
{
    (void)state;
    static const char scene[] = SONG "[curve out]\ninput = release_time\npoints = 0 0, 0.5 -48\n"
                                     "[sound pad]\nfile = e.wav\nloop = yes\ncurves = out\n";
    stage_open(scene);
    stage_send(0, "/emitter/m/spawn pad");
    stage_send(0.75, "/emitter/m/stop | /play calm");
    g_autofree float *by_hand = stage_copy(0, 0, 3);
    stage_open(scene);
    stage_send(0, "/emitter/m/spawn pad");
    stage_send(0.5, "/emitter/m/next calm beat");
    assert_below(stage_difference_db(by_hand, 0, 0, 3), -90);
}

static void a_request_follows_the_clock(void **state)
{
    (void)state;
    stage_open(SONG);
    stage_send(0.1, "/emitter/m/next a bar");
    stage_send(0.5, "/clock/tempo 120");
    stage_send(1, "/clock/pause 1");
    stage_send(3, "/clock/pause 0");
    stage_send(4, "/emitter/m/next b bar");
    stage_send(4.5, "/emitter/m/pause 1 | /clock/pause 1");
    stage_send(5.2, "/emitter/m/pause 0 | /clock/pause 0");
    expect_silence();
    expect_file('a', 3.5, 1);
    expect_file('b', 6.2, 1);
    assert_as_expected(0, 7);
}

static void a_loop_ends_at_its_loop_point_and_plays_out(void **state)
{
    (void)state;
    stage_open(MONO "[sound d]\nloop = yes\nloop_points = 0.25 0.75\n");
    stage_send(0, "/emitter/m/spawn d");
    stage_send(1.3, "/emitter/m/next a");
    expect_silence();
    expect_file('d', 1, 1);
    expect_file('a', 1.75, 1);
    assert_as_expected(1.25, 3);
}

static void layers_are_followed_at_the_end_of_the_longest(void **state)
{
    (void)state;
    stage_open(MONO "[sound stems]\nsounds = a d\norder = together\nloop = yes\n");
    stage_send(0, "/emitter/m/spawn stems");
    stage_send(1.1, "/emitter/m/next b");
    expect_silence();
    expect_files("aaaaaaaa", 0);
    expect_files("ddb", 0);
    assert_as_expected(0, 3);
}

static void an_emitter_s_own_keys_hold_for_what_follows(void **state)
{
    (void)state;
    stage_open(SONG "[sound b]\ntags = late\ngain = 3\n");
    stage_send(0, "/emitter/m/spawn a gain 0.25 | /emitter/m/queue b");
    stage_send(1, "/emitter/m/spawn a | /emitter/m/queue b | /emitter/m/queue c");
    assert_near(stage_ask(1.3, "/emitter/m/gain"), 3, 0);
    stage_send(1.4, "/tag/late/stop");
    expect_silence();
    expect_file('a', 0, 0.25);
    expect_file('b', 0.25, 0.25);
    expect_file('a', 1, 1);
    expect_file('b', 1.25, 3);
    assert_as_expected(0, 1.4);
    assert_true(stage_peak(0, 1.42, 3) == 0);
}

static void a_queue_goes_on_while_it_is_virtual(void **state)
{
    (void)state;
    stage_open(SONG);
    stage_send(0, "/emitter/m/spawn intro 99 0 0 max_distance 9 | /emitter/m/queue calm");
    stage_send(2.1, "/emitter/m/next fight");
    stage_send(5, "/emitter/m/teleport 0 0 0");
    expect_song(3);
    assert_as_expected(5.03, 8);
}

static const char *markers_until(double seconds)
{
    stage_send(seconds, "/tag/nothing/gain 1");
    return stage_replies();
}

static void markers_are_sent_as_they_are_passed(void **state)
{
    (void)state;
    static const char scene[] =
        MONO "[sound d]\nmarker = 0.75 the end\nmarker = 0 top\nloop_points = 0.5 1\n"
             "[sound both]\nsounds = a d\norder = together\nmarker = 0.5 half\n";
    stage_open(scene);
    stage_send(0, "/server/subscribe /event/marker | /play d");
    stage_send(1, "/emitter/m/spawn d 99 0 0 loop 1 max_distance 9");
    assert_string_equal(markers_until(2.9),
                        "1 /event/marker m top\n1.75 /event/marker m \"the end\"\n"
                        "2.25 /event/marker m \"the end\"\n2.75 /event/marker m \"the end\"\n");
    stage_send(3, "/emitter/m/spawn both pitch 12");
    assert_string_equal(
        markers_until(4),
        "3 /event/marker m top\n3.25 /event/marker m half\n3.375 /event/marker m \"the end\"\n");
    stage_send(4, "/emitter/m/spawn both offset 0.6");
    assert_string_equal(markers_until(5), "4.15 /event/marker m \"the end\"\n");
}

static void a_file_s_cue_points_are_markers(void **state)
{
    (void)state;
    static const float silence[STAGE_RATE];
    SF_CUES cues = {.cue_count = 1, .cue_points = {{.indx = 1, .sample_offset = 22050}}};
    SNDFILE *file = sf_open(
        soundfile_path("cued.wav"), SFM_WRITE,
        &(SF_INFO){.samplerate = 44100, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16});
    assert_true(sf_command(file, SFC_SET_CUE, &cues, sizeof cues));
    sf_write_float(file, silence, STAGE_RATE);
    sf_close(file);
    stage_open(MONO);
    stage_send(0, "/server/subscribe /event/marker | /emitter/m/spawn cued | /emitter/n/spawn a | "
                  "/emitter/n/queue cued");
    const char *events = markers_until(2);
    assert_contains(events, "0.5 /event/marker m ");
    assert_contains(events, "0.75 /event/marker n ");
}

static void a_seek_counts_from_the_start_of_the_whole(void **state)
{
    (void)state;
    stage_open(LIST);
    stage_send(0, "/emitter/m/spawn list");
    stage_send(1, "/emitter/m/seek 0.3");
    expect_silence();
    expect_files("abacabac", 0.7);
    assert_as_expected(1.02, 3);
}

static void a_dump_takes_it_up_in_mid_phrase(void **state)
{
    (void)state;
    static const double seconds[] = {0, 0.5, 1, 1.5, 2.5, 2.75, 2.9, 3, 4.4};
    expect_song(3);
    for (size_t i = 0; i < G_N_ELEMENTS(seconds); i++) {
        double at = seconds[i];
        play_song();
        if (at > 2.1)
            stage_send(2.1, "/emitter/m/next fight bar");
        g_auto(GStrv) dump = stage_dump(at);
        stage_restore(SONG, dump);
        if (at < 2.1)
            stage_send(2.1 - at, "/emitter/m/next fight bar");
        assert_below(joining_error_db(0.006, 4, at), -90);
    }
}

static void a_reload_leaves_the_phrase_alone(void **state)
{
    (void)state;
    static const char *const edits[] = {SONG "[sound a]\ngain = 0.1\n",
                                        SONG "[server]\nvoices = 99\n"};
    expect_song(3);
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        play_song();
        stage_send(2.1, "/emitter/m/next fight bar");
        stage_write_scene(edits[i]);
        stage_send(2.8, "/server/reload");
        assert_as_expected(i ? 2.85 : 0, 6);
    }
}

static void an_edited_playlist_changes_at_its_next_lap(void **state)
{
    (void)state;
    stage_open(MONO "[sound list]\nsounds = c c\norder = sequence\nloop = yes\n");
    stage_send(0, "/emitter/m/spawn list");
    stage_write_scene(MONO "[sound list]\nsounds = a b\norder = sequence\nloop = yes\n");
    stage_send(0.7, "/server/reload");
    expect_silence();
    expect_files("ccabab", 0);
    assert_as_expected(0, 2.2);
}

static void a_queue_has_a_limit(void **state)
{
    (void)state;
    stage_open(MONO);
    for (int i = 0; i <= FOLLOWERS_MAX; i++)
        stage_send(0, "/emitter/m/queue %c", "abc"[i % 3]);
    assert_contains(stage_refuse(0, "/emitter/m/queue a"), "1024 sounds wait already");
    assert_contains(stage_refuse(0, "/emitter/m/next a soon"), "end, beat, bar");
    g_auto(GStrv) dump = stage_dump(0.1);
    stage_restore(MONO, dump);
    expect_silence();
    expect_files("abcabcabc", -0.1);
    assert_as_expected(0.006, 3);
}

static void a_render_waits_for_the_queue(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/m/queue a | /emitter/m/queue d");
    assert_near(stage_run_out(), 1.25, 0.02);
    stage_open(LIST);
    stage_send(0, "/emitter/m/spawn list | /clock/pause 1 | /emitter/m/next a bar");
    assert_below(stage_run_out(), 0.1);
}

static void a_lap_that_gave_way_keeps_its_turn(void **state)
{
    (void)state;
    stage_open(MONO "[clock]\ntempo = 60\n[sound f]\nexit = 1.75\n[sound d]\nentry = 0.25\n"
                    "[sound list]\nsounds = f d e\norder = sequence\nloop = yes\n");
    stage_send(0, "/clock/start | /emitter/m/spawn list");
    stage_send(1.6, "/emitter/m/next a");
    stage_send(1.65, "/emitter/m/next a bar");
    expect_silence();
    expect_files("de", 1.5);
    assert_as_expected(2, 3.4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_playlist_has_no_gaps_at_any_period),
        cmocka_unit_test(streamed_files_are_joined_as_exactly),
        cmocka_unit_test(a_pitched_joint_is_as_one_file),
        cmocka_unit_test(a_note_that_was_cut_is_joined_at_any_rate),
        cmocka_unit_test(a_joint_holds_while_the_pitch_glides),
        cmocka_unit_test(three_lines_are_queued_and_interrupted),
        cmocka_unit_test(a_line_that_comes_on_the_last_frame_follows_on),
        cmocka_unit_test(an_upbeat_leads_into_the_bar_however_often_it_is_asked_for),
        cmocka_unit_test(the_latest_request_wins),
        cmocka_unit_test(a_lap_s_own_upbeat_gives_way),
        cmocka_unit_test(on_a_beat_the_old_sound_stops_through_its_release),
        cmocka_unit_test(a_request_follows_the_clock),
        cmocka_unit_test(a_loop_ends_at_its_loop_point_and_plays_out),
        cmocka_unit_test(layers_are_followed_at_the_end_of_the_longest),
        cmocka_unit_test(an_emitter_s_own_keys_hold_for_what_follows),
        cmocka_unit_test(a_queue_goes_on_while_it_is_virtual),
        cmocka_unit_test(markers_are_sent_as_they_are_passed),
        cmocka_unit_test(a_file_s_cue_points_are_markers),
        cmocka_unit_test(a_seek_counts_from_the_start_of_the_whole),
        cmocka_unit_test(a_dump_takes_it_up_in_mid_phrase),
        cmocka_unit_test(a_reload_leaves_the_phrase_alone),
        cmocka_unit_test(an_edited_playlist_changes_at_its_next_lap),
        cmocka_unit_test(a_queue_has_a_limit),
        cmocka_unit_test(a_render_waits_for_the_queue),
        cmocka_unit_test(a_lap_that_gave_way_keeps_its_turn),
    };
    return joining_run_tests(tests);
}
