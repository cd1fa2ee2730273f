// Starting, stopping and moving about in a sound.

#include "tests/support/stage.h"

static void a_sound_passes_unchanged_from_its_exact_frame(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(1001.0 / STAGE_RATE, "/play blip");
    const float *audio = stage_audio(0, 0, 0.3);
    for (int i = 0; i < STAGE_RATE * 3 / 10; i++)
        assert_true(audio[i] == (i >= 1001 && i < 1001 + 4800 ? 0.5F : 0));
}

static void messages_for_one_time_apply_before_it_sounds(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0.01, "/emitter/a/spawn flat");
    assert_near(stage_ask(0.01, "/status/voices"), 1, 0);
    stage_send(0.01, "/emitter/a/gain 0.25");
    stage_send(0.01, "/emitter/b/spawn flat | /emitter/b/kill");
    assert_near(stage_gain(0.01), 0.25, 1e-6);
    assert_near(stage_peak(0, 0, 0.1), 0.125, 1e-6);
}

static void pitch_changes_frequency_and_length(void **state)
{
    (void)state;
    const double pitches[] = {-48, -12, -0.5, 7, 24};
    for (size_t i = 0; i < G_N_ELEMENTS(pitches); i++) {
        stage_open(MONO);
        stage_send(0, "/play tone pitch %g", pitches[i]);
        double ratio = exp2(pitches[i] / 12);
        assert_near(stage_run_out(), 1 / ratio, 0.002 / ratio);
        assert_near(stage_hertz(0, 0.02, 0.2) / ratio, 1000, 0.05);
        assert_db_near(stage_amplitude(0, 1000 * ratio, 0.02, 0.2), 0.5, 0.01);
    }
}

static void pitch_glides_linearly_in_semitones(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/a/spawn tone loop 1 | /emitter/a/pitch 12 4");
    assert_near(stage_ask(1, "/emitter/a/pitch"), 3, 1e-5);
    assert_near(stage_hertz(0, 1.99, 2.01), 1000 * M_SQRT2, 2);
    assert_near(stage_hertz(0, 4.1, 4.2), 2000, 0.01);
}

static void offset_and_seek_choose_the_place(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0.1, "/emitter/a/spawn ramp offset 2");
    stage_send(0.5, "/emitter/a/seek 1");
    assert_near(stage_ask(0.75, "/emitter/a/time"), 1.25, 1e-5);
    assert_near(stage_peak(0, 0, 0.1), 0, 0);
    assert_near(stage_sample(0, 0.11) * 8, 2.01, 1e-5);
    assert_near(stage_sample(0, 0.6) * 8, 1.1, 1e-5);
}

static void pause_resumes_in_place(void **state)
{
    (void)state;
    stage_open(MONO "[sound ramp]\ntags = world\n");
    stage_send(0, "/emitter/a/spawn ramp");
    stage_send(1.001, "/tag/world/pause 1");
    stage_send(1.2, "/emitter/a/pause 1");
    stage_send(1.3, "/tag/world/pause 0");
    assert_string_equal(stage_ask_text(1.4, "/emitter/a/state"), "paused");
    stage_send(2, "/emitter/a/pause 0");
    assert_near(stage_peak(0, 1.03, 2), 0, 0);
    assert_near(stage_sample(0, 2.5) * 8, 1.501, 1e-5);
}

static void a_loop_has_no_seam_at_any_rate_or_pitch(void **state)
{
    (void)state;
    const char *const spawns[] = {"hum", "hum44", "hum pitch 3.3", "hum44 pitch -2"};
    for (size_t i = 0; i < G_N_ELEMENTS(spawns); i++) {
        stage_open(MONO);
        stage_send(0, "/play %s loop 1", spawns[i]);
        assert_below(stage_click_db(0, 0.1, 3.5), -100);
        assert_db_near(stage_peak(0, 3, 3.5), 0.5, 0.01);
    }
}

static void loop_points_are_honoured_and_looping_can_end(void **state)
{
    (void)state;
    g_autofree float *samples = g_new(float, 3000);
    for (int i = 0; i < 3000; i++)
        samples[i] = (float)i / 8192;
    soundfile_write_samples("points.wav", (ToneFile){.frames = 3000, .loop = {1000, 2000}},
                            samples);
    stage_open(MONO);
    stage_send(0, "/emitter/a/spawn points loop 1");
    stage_send(10100.0 / STAGE_RATE, "/emitter/a/loop 0");
    assert_near(stage_run_out() * STAGE_RATE, 12000, 1);
    const float *audio = stage_audio(0, 0, 0.25);
    for (int i = 0; i < 10100; i++)
        assert_true(audio[i] == samples[i < 1000 ? i : 1000 + i % 1000]);
    assert_true(audio[11500] == samples[2500]);
}

static void a_retrigger_starts_at_full_level_and_fades_only_the_old(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/a/spawn flat gain 0.5");
    stage_send(0.5, "/emitter/a/play");
    assert_near(stage_gain(0.5), 1, 1e-6);
    assert_near(stage_gain(0.525), 0.5, 1e-6);
    assert_near(stage_run_out(), 1.5, 1e-4);
}

static void spawning_again_updates_without_a_restart(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/7/spawn ramp");
    stage_send(1, "/emitter/7.0/spawn RAMP gain 0.5");
    assert_near(stage_ask(1.5, "/status/emitters"), 1, 0);
    assert_near(stage_sample(0, 2) * 8, 2 * 0.5, 1e-5);
    stage_send(2.5, "/emitter/7/spawn flat");
    assert_near(stage_gain(2.6), 1, 1e-6);
}

static void an_emitter_that_has_ended_can_be_played_again(void **state)
{
    (void)state;
    stage_open(MONO "[emitter door]\nsound = blip\ngain = 0.5\n");
    assert_string_equal(stage_ask_text(0.5, "/emitter/door/state"), "stopped");
    assert_near(stage_ask(0.5, "/status/emitters"), 0, 0);
    stage_send(1, "/emitter/door/play");
    assert_near(stage_gain(1.05), 0.5, 1e-6);
}

static void each_end_is_announced_with_its_reason(void **state)
{
    (void)state;
    stage_open(MONO "[sound flat]\nloop = yes\nmax_instances = 3\n");
    stage_send(0, "/server/subscribe /event/ended | /emitter/Shot/spawn blip | /play blip");
    stage_send(0, "/emitter/a/spawn flat | /emitter/b/spawn flat | /emitter/c/spawn flat");
    stage_send(1, "/emitter/d/spawn flat tags game | /tag/game/lease 3");
    stage_send(2, "/emitter/b/stop 0.5");
    stage_send(3, "/emitter/c/kill");
    stage_rms(0, 0, 5);
    assert_string_equal(stage_replies(), "0.1 /event/ended Shot finished\n"
                                         "1 /event/ended a replaced\n"
                                         "2.5 /event/ended b stopped\n"
                                         "3 /event/ended c killed\n"
                                         "4 /event/ended d expired\n");
}

static void a_sound_s_property_reaches_the_emitters_that_do_not_override_it(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/a/spawn flat | /emitter/b/spawn flat gain 0.1");
    stage_send(0.1, "/sound/flat/gain 0.5 0.2 linear");
    assert_near(stage_ask(0.2, "/emitter/a/gain"), 0.75, 1e-6);
    assert_near(stage_gain(0.5), 0.6, 1e-6);
}

static void variations_never_repeat_and_follow_the_seed(void **state)
{
    (void)state;
    const char *scene = MONO "[sound step]\nfile = flat.wav\nfile = ramp.wav\nfile = hum.wav\n"
                             "random_db = -12 0\nrandom_pitch = -1 1\n";
    g_autofree float *first = NULL;
    for (uint32_t run = 0; run < 3; run++) {
        stage_open_with(scene, (StageOptions){.seed = run / 2});
        for (int i = 0; i < 30; i++) {
            stage_send(0.1 * i, "/emitter/a/spawn step");
            assert_between(stage_ask(0.1 * i, "/emitter/a/level"), 0.251, 1);
            stage_send(0.1 * i + 0.06, "/emitter/a/kill");
        }
        int previous = -1;
        for (int i = 0; i < 30; i++) {
            double peak = stage_peak(0, 0.1 * i + 0.01, 0.1 * i + 0.05);
            int file = peak < 0.05                                                 ? 1
                       : stage_rms(0, 0.1 * i + 0.01, 0.1 * i + 0.05) < 0.9 * peak ? 2
                                                                                   : 0;
            assert_int_not_equal(file, previous);
            previous = file;
        }
        first = first ? first : stage_copy(0, 0, 3);
        assert_true((stage_difference_db(first, 0, 0, 3) < -200) == (run < 2));
    }
}

static void the_limiter_holds_the_ceiling_and_then_lets_go(void **state)
{
    (void)state;
    stage_open(MONO "ceiling = -3\n");
    stage_send(0, "/emitter/a/spawn hum loop 1 gain 16");
    stage_send(1, "/emitter/a/gain 1");
    assert_between(decibels(stage_peak(0, 0, 1)), -3.1, -2.9999);
    assert_db_near(stage_peak(0, 5, 6), 0.5, 0.001);
}

static void a_render_ends_with_its_last_fade_and_ignores_what_recurs(void **state)
{
    (void)state;
    stage_open(MONO "[cue tick]\ndo = /play flat gain 0.1\ndo = /at 0.3 /cue/tick\n"
                    "[scatter birds]\nsound = flat\ninterval = 0.1 0.2\n");
    stage_send(0, "/play hum loop 1 tags music | /cue/tick");
    stage_send(1, "/at 2 /tag/music/fade 0 3");
    assert_near(stage_run_out(), 6, 1e-9);
}

static void streamed_and_loaded_playback_match_in_each_format(void **state)
{
    (void)state;
    const struct {
        const char *name;
        int format, rate;
    } files[] = {
        {"long.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 44100},
        {"long.aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_24, 48000},
        {"long.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 44100},
        {"long.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 44100},
        {"long.opus", SF_FORMAT_OGG | SF_FORMAT_OPUS, 48000},
        {"long.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 44100},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        soundfile_write(files[i].name,
                        (ToneFile){files[i].format, files[i].rate, 2, 3 * files[i].rate, 331});
        g_autofree char *scene = g_strdup_printf("[sound long]\nfile = %s\n", files[i].name);
        g_autofree float *loaded = NULL;
        for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
            stage_open(scene);
            stage_send(0.01, "/emitter/a/spawn long loop 1 offset 1.5 stream %d", is_streamed);
            stage_send(2, "/emitter/a/seek 2.2 | /emitter/a/pitch 5");
            stage_send(3, "/emitter/a/pause 1");
            stage_send(3.5, "/emitter/a/pause 0");
            assert_near(stage_ask(6, "/status/starved"), 0, 0);
            loaded = loaded ? loaded : stage_copy(1, 0, 6);
        }
        assert_db_near(stage_rms(1, 4, 6), 0.5 / M_SQRT2, 0.5);
        assert_below(stage_difference_db(loaded, 1, 0, 6), -90);
    }
}

static void play_starts_it_from_its_present_values_even_when_paused_or_stopping(void **state)
{
    (void)state;
    stage_open(MONO "[sound ramp]\nloop = yes\n");
    stage_send(0, "/server/subscribe /event/ended | /emitter/a/spawn ramp | /emitter/a/pause 1");
    stage_send(1, "/emitter/a/play");
    stage_send(2, "/emitter/a/stop 5");
    stage_send(2.1, "/emitter/a/sound blip | /sound/blip/gain 0.5 | /emitter/a/play");
    assert_near(stage_sample(0, 1.5) * 8, 0.5, 1e-5);
    assert_near(stage_gain(2.15), 0.5, 1e-6);
    assert_near(stage_peak(0, 2.2, 3), 0, 0);
    assert_string_equal(stage_replies(), "2.2 /event/ended a finished\n");
}

static void a_button_s_press_fires_a_verb_and_its_release_does_not(void **state)
{
    (void)state;
    stage_open(MONO "[emitter a]\nsound = flat\n");
    stage_send(0.1, "/server/panic 0 | /emitter/a/kill 0");
    stage_send(0.5, "/server/panic 1");
    assert_near(stage_gain(0.4), 1, 0);
    assert_near(stage_gain(0.6), 0, 0);
}

static void a_render_waits_for_a_speaker_s_delay_and_a_reverb_as_they_now_are(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/speaker/*/delay 0.4 | /play blip");
    assert_near(stage_run_out(), 0.5, 1e-9);
    stage_open(MONO "[reverb r]\ndecay = 0.2\n");
    stage_send(0, "/reverb/r/decay 5 | /play blip reverb 1");
    assert_between(stage_run_out(), 5, 12);
}

static void random_ranges_add_to_the_gain_the_pitch_and_the_offset(void **state)
{
    (void)state;
    stage_open(MONO);
    stage_send(0, "/emitter/a/spawn tone db -3 pitch 2 random_db -9 -8 random_pitch 5 6 offset 0.1 "
                  "random_offset 0.2 0.3");
    assert_between(stage_ask(0, "/emitter/a/time"), 0.3, 0.4);
    assert_between(decibels(stage_peak(0, 0.1, 0.3) / 0.5), -12, -11);
    assert_between(12 * log2(stage_hertz(0, 0.1, 0.3) / 1000), 7, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_passes_unchanged_from_its_exact_frame),
        cmocka_unit_test(messages_for_one_time_apply_before_it_sounds),
        cmocka_unit_test(pitch_changes_frequency_and_length),
        cmocka_unit_test(pitch_glides_linearly_in_semitones),
        cmocka_unit_test(offset_and_seek_choose_the_place),
        cmocka_unit_test(pause_resumes_in_place),
        cmocka_unit_test(a_loop_has_no_seam_at_any_rate_or_pitch),
        cmocka_unit_test(loop_points_are_honoured_and_looping_can_end),
        cmocka_unit_test(a_retrigger_starts_at_full_level_and_fades_only_the_old),
        cmocka_unit_test(spawning_again_updates_without_a_restart),
        cmocka_unit_test(an_emitter_that_has_ended_can_be_played_again),
        cmocka_unit_test(each_end_is_announced_with_its_reason),
        cmocka_unit_test(a_sound_s_property_reaches_the_emitters_that_do_not_override_it),
        cmocka_unit_test(variations_never_repeat_and_follow_the_seed),
        cmocka_unit_test(the_limiter_holds_the_ceiling_and_then_lets_go),
        cmocka_unit_test(a_render_ends_with_its_last_fade_and_ignores_what_recurs),
        cmocka_unit_test(streamed_and_loaded_playback_match_in_each_format),
        cmocka_unit_test(play_starts_it_from_its_present_values_even_when_paused_or_stopping),
        cmocka_unit_test(a_button_s_press_fires_a_verb_and_its_release_does_not),
        cmocka_unit_test(a_render_waits_for_a_speaker_s_delay_and_a_reverb_as_they_now_are),
        cmocka_unit_test(random_ranges_add_to_the_gain_the_pitch_and_the_offset),
    };
    return stage_run_tests(tests);
}
