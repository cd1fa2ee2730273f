// Where each channel of a file goes: by the scene's lists, by the file's mask, and as a sound
// field.

#include "daemon/host/offline/wav.h"
#include "tests/support/stage.h"

#define H M_SQRT1_2
#define QUIET "gain = 0.03125\n"
static const double QUIET_AMPLITUDE = TONE_AMPLITUDE / 32;

enum { HERTZ = 100, FRAMES = STAGE_RATE / 2, MASK_OFFSET = 40 };

static void open_scene(const char *format, ...) G_GNUC_PRINTF(1, 2);
static void open_scene(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *scene = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    stage_open(scene);
}

// The sound `many`, whose channels are harmonics of HERTZ. A mask of 0 is none.
static void write_many(int channels, uint32_t mask)
{
    int format = (mask ? SF_FORMAT_WAVEX : SF_FORMAT_WAV) | SF_FORMAT_FLOAT;
    const char *path = soundfile_write(
        "many.wav", (ToneFile){format, .channels = channels, .frames = FRAMES, .hertz = HERTZ});
    if (!mask)
        return;
    FILE *file = fopen(path, "r+b");
    assert_int_equal(fseek(file, MASK_OFFSET, SEEK_SET), 0);
    assert_int_equal(fwrite(&(uint32_t){GUINT32_TO_LE(mask)}, sizeof mask, 1, file), 1);
    assert_int_equal(fclose(file), 0);
}

static double gain_of(int channel, int speaker)
{
    return stage_amplitude(speaker, HERTZ * (channel + 1), 0.3, 0.4) / QUIET_AMPLITUDE;
}

#define assert_goes_to(channel, ...)                                \
    do {                                                            \
        const double expected[] = {__VA_ARGS__};                    \
        assert_int_equal(stage_channels(), G_N_ELEMENTS(expected)); \
        for (int at = 0; at < (int)G_N_ELEMENTS(expected); at++)    \
            assert_near(gain_of(channel, at), expected[at], 1e-3);  \
    } while (0)

static void append_ring(GString *scene, int count, double elevation, double first_azimuth)
{
    for (int i = 0; i < count; i++)
        g_string_append_printf(scene, "[speaker s%g-%d]\npolar = %g %g 3\n", elevation, i,
                               first_azimuth + 360.0 * i / count, elevation);
}

static void channels_names_a_speaker_for_each_or_drops_it(void **state)
{
    (void)state;
    write_many(4, 0);
    const char *const places[] = {"", "position = 0 0 -1\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        open_scene("[output]\nlayout = 5.1\n[emitter a]\nsound = many\n%s" QUIET
                   "channels = - lfe - lfe\n",
                   places[i]);
        assert_string_equal(stage_ask_text(0, "/emitter/a/channels"), "- lfe - lfe");
        assert_goes_to(0, 0, 0, 0, 0, 0, 0);
        assert_goes_to(1, 0, 0, 0, 1, 0, 0);
        assert_goes_to(3, 0, 0, 0, 1, 0, 0);
    }
    open_scene("[output]\nlayout = binaural\n[sound many]\nchannels = right left\n" QUIET);
    stage_send(0, "/play many");
    assert_goes_to(0, 0, 1);
    assert_goes_to(1, 1, 0);
    assert_goes_to(2, 0, 0);
    open_scene(
        "[sound many]\nchannels = - -\n[emitter a]\nsound = many\nchannels =\nambix = no\n" QUIET);
    assert_goes_to(0, 1, 0);
    assert_contains(stage_refuse(0.5, "/play many channels \"- lefft\""), "left");
    stage_open("[emitter a]\nsound = pair\nchannels = - -\n");
    assert_contains(stage_ask_text(0.1, "/emitter/a/explain"), "drops every channel");
    assert_contains(stage_faults("[sound pair]\nchannels = - door\n"), "door");
}

static void a_new_list_takes_over_without_a_click(void **state)
{
    (void)state;
    write_many(4, 0);
    const char *const layouts[] = {"stereo", "binaural"};
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        open_scene("[output]\nlayout = %s\n[emitter a]\nsound = many\ngain = 0.25\n", layouts[i]);
        stage_send(0.1, "/emitter/a/channels left right");
        stage_send(0.2, "/emitter/a/channels right - - left");
        assert_near(gain_of(3, 0), 8, 1e-3);
        for (int speaker = 0; speaker < 2; speaker++)
            assert_below(stage_click_db(speaker, 0.02, 0.4), NO_CLICK);
    }
}

static void a_list_keeps_its_places_when_a_speaker_leaves(void **state)
{
    (void)state;
    stage_open("[output]\nlayout = stereo\n[speaker door]\npolar = 0 0 1\n");
    stage_send(0, "/emitter/a/spawn pair loop 1 channels \"door left\"");
    stage_write_scene("[output]\nlayout = stereo\n");
    stage_send(0.1, "/server/reload");
    assert_string_equal(stage_ask_text(0.5, "/emitter/a/channels"), "- left");
}

static void a_bed_goes_in_order_to_as_many_speakers(void **state)
{
    (void)state;
    write_many(2, 0);
    open_scene("[output]\nlayout = 5.1\n[speaker door]\npolar = 0 0 1\n[ambience a]\n"
               "sound = many\nspeakers = surround_right door surround_left\n" QUIET);
    assert_goes_to(0, 0, 0, 0, 0, 0, 1);
    assert_goes_to(1, 0, 0, 0, 0, 1, 0);
}

static void lists_reach_across_outputs(void **state)
{
    (void)state;
    write_many(2, 0);
    const char *const lists[] = {"channels = hall.right left", "speakers = hall.right left"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        open_scene("[output hall]\n[output cafe]\n[emitter a]\nsound = many\n%s\n" QUIET, lists[i]);
        assert_goes_to(0, 0, 0, 0, 1, 0, 0);
        assert_goes_to(1, 1, 0, 0, 0, 0, 0);
    }
    open_scene("[output hall]\n[output cafe]\n[emitter a]\nsound = many\n" QUIET
               "speakers = hall.right hall.left cafe.left cafe.right\n");
    assert_goes_to(0, 0, 0, 0, 1, 1, 0);
    assert_goes_to(1, 0, 0, 1, 0, 0, 1);
}

// A monitor on headphones hears it whole, where a list is for another output's speakers.
static void each_output_takes_a_file_as_it_would_alone(void **state)
{
    (void)state;
    write_many(4, 0);
    const char *player = "[emitter a]\nsound = many\n" QUIET;
    open_scene("[output]\nlayout = binaural\n%s", player);
    stage_send(0.2, "/listener/rotation 50 20");
    g_autofree float *alone = stage_copy(0, 0, 0.4);
    open_scene("[output]\nlayout = quad\n[output ears]\nlayout = binaural\n%s"
               "outputs = main ears\nspeakers = right left rear_left rear_right\n",
               player);
    stage_send(0.2, "/listener/rotation 50 20");
    assert_near(gain_of(0, 1), 1, 1e-3);
    assert_below(stage_difference_db(alone, 4, 0, 0.4), -100);
}

static void a_file_with_no_mask_fills_a_custom_layout_in_order(void **state)
{
    (void)state;
    const int counts[] = {6, 8, 9, 16, 64};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(counts); i++) {
        int count = counts[i / 2], subwoofers = (int)(i % 2);
        g_autoptr(GString) rig = g_string_new(subwoofers ? "[speaker low]\nsubwoofer = yes\n" : "");
        append_ring(rig, count, 0, 100);
        write_many(count, 0);
        open_scene("[output]\ncrossover = 0\n%s[emitter a]\nsound = many\n" QUIET, rig->str);
        for (int channel = 0; channel < count; channel++) {
            assert_near(gain_of(channel, channel + subwoofers), 1, 1e-3);
            assert_near(stage_rms(channel + subwoofers, 0.3, 0.4), QUIET_AMPLITUDE * H, 1e-5);
        }
    }
}

static void a_mask_says_what_the_channels_are(void **state)
{
    (void)state;
    write_many(4, 0x33);
    open_scene("[emitter a]\nsound = many\n" QUIET);
    assert_goes_to(2, H, 0);
    open_scene("[output]\nlayout = 5.1\n[ambience a]\nsound = many\n" QUIET);
    assert_goes_to(2, 0, 0, 0, 0, 1, 0);

    write_many(7, 0x70F); // 6.1: the fronts, the LFE, the rear centre and the sides
    open_scene("[emitter a]\nsound = many\n" QUIET);
    assert_goes_to(2, H, H);
    assert_goes_to(3, 0, 0);
    assert_goes_to(4, 0.5, 0.5);
    open_scene("[output]\nlayout = 7.1\n[emitter a]\nsound = many\n" QUIET);
    assert_goes_to(4, 0, 0, 0, 0, H, H, 0, 0);
    assert_goes_to(6, 0, 0, 0, 0, 0, 0, 0, 1);

    write_many(3, 0xB); // 2.1
    open_scene("[output]\nlayout = 5.1\n[emitter a]\nsound = many\n" QUIET);
    assert_goes_to(2, 0, 0, 0, 1, 0, 0);
}

static void every_speaker_of_a_mask_is_heard_on_every_layout(void **state)
{
    (void)state;
    write_many(17, 0x3FFF7);
    for (int rig = 0; rig < STAGE_RIGS; rig++) {
        g_autofree char *sections = stage_rig(rig);
        open_scene("%s[emitter a]\nsound = many\n" QUIET, sections);
        for (int channel = 0; channel < 17; channel++) {
            double power = 0;
            for (int speaker = 0; speaker < stage_channels(); speaker++)
                power += pow(gain_of(channel, speaker), 2);
            assert_between(sqrt(power), 0.35, 2.01);
        }
    }
}

static void with_a_position_only_a_mask_makes_a_channel_the_lfe(void **state)
{
    (void)state;
    for (int has_mask = 0; has_mask <= 1; has_mask++) {
        write_many(6, has_mask ? 0x3F : 0);
        open_scene(MONO "[emitter a]\nsound = many\nposition = 0 0 -1\n" QUIET);
        assert_goes_to(0, H);
        assert_goes_to(3, !has_mask);
    }
}

// Only a field changes as the listener turns.
static bool is_taken_for_ambix(int channels, uint32_t mask, const char *sections, const char *keys)
{
    write_many(channels, mask);
    open_scene("%s[emitter a]\nsound = many\n%s" QUIET, sections, keys);
    stage_send(0.2, "/listener/forward 1 0 1");
    double before = stage_amplitude(0, 2 * HERTZ, 0.1, 0.2) / QUIET_AMPLITUDE;
    return fabs(gain_of(1, 0) - before) > 0.01;
}

static void auto_takes_a_file_for_ambix_unless_it_may_be_for_speakers(void **state)
{
    (void)state;
    g_autoptr(GString) ring = g_string_new(NULL);
    append_ring(ring, 5, 0, -10);
    for (int order = 1; order <= 3; order++) {
        int count = (order + 1) * (order + 1);
        assert_true(is_taken_for_ambix(count, 0, "", ""));
        assert_false(is_taken_for_ambix(count, 0, "", "ambix = no\n"));
        assert_false(is_taken_for_ambix(count, (1U << count) - 1, "", ""));
        assert_true(is_taken_for_ambix(count, (1U << count) - 1, "", "ambix = yes\n"));
        assert_false(is_taken_for_ambix(count, 0, ring->str, ""));
        assert_true(is_taken_for_ambix(count, 0, ring->str, "ambix = yes\n"));
        assert_int_equal(is_taken_for_ambix(count, 0, "[output]\nlayout = quad\n", ""), order > 1);
    }
    assert_true(is_taken_for_ambix(4, 0x107, "", ""));
    assert_false(is_taken_for_ambix(25, 0, "", ""));
    assert_true(is_taken_for_ambix(25, 0, "", "ambix = yes\n"));
    assert_false(is_taken_for_ambix(6, 0, "", "ambix = yes\n"));
}

static void a_render_too_long_for_wav_is_still_a_field(void **state)
{
    (void)state;
    g_autofree float *silence = g_new0(float, FRAMES), *left = g_new(float, FRAMES);
    for (int i = 0; i < FRAMES; i++)
        left[i] = 0.25F;
    Wav *wav = wav_create(soundfile_path("long.wav"), STAGE_RATE, LAYOUT_AMBIX1, 4,
                          (Frame)STAGE_RATE * 24 * 3600, 0, NULL);
    assert_true(wav_write(wav, (const float *[]){left, left, silence, silence}, STAGE_RATE / 10));
    assert_true(wav_close(wav, wav_frames(wav), NULL));
    stage_open("[emitter a]\nsound = long\n");
    assert_between(stage_sample(0, 0.05), 0.25, 0.5);
    assert_near(stage_sample(1, 0.05), 0, 1e-6);
}

// Each lasts a slot, in which it is measured.
enum { SOURCES = 60, SLOT_FRAMES = STAGE_RATE / 20 };

// From the horizon up to the zenith.
static Vec3 source_direction(int source)
{
    return direction_from_angles(137.5 * source + 20, 90 * pow(source / (SOURCES - 1.0), 2));
}

static double slot_start(int source)
{
    return (double)source * SLOT_FRAMES / STAGE_RATE;
}

static double slot_power(int channel, int source)
{
    return pow(stage_rms(channel, slot_start(source) + 0.03, slot_start(source + 1)), 2);
}

static void render_field(const char *layout)
{
    open_scene("[output]\nlayout = %s\n[world]\naxes = unity\n", layout);
    stage_send(0, "/emitter/a/spawn noise1 0 0 3 loop 1 rolloff none gain 0.25");
    for (int source = 0; source < SOURCES; source++) {
        Vec3 place = vec3_scale(source_direction(source), 3);
        stage_send(slot_start(source), "/emitter/a/teleport %g %g %g", place.x, place.y, place.z);
    }
    int channels = stage_channels(), frames = SOURCES * SLOT_FRAMES;
    g_autofree float *samples = g_new(float, (gsize)channels *frames);
    for (int channel = 0; channel < channels; channel++) {
        const float *audio = stage_audio(channel, 0, slot_start(SOURCES));
        for (int i = 0; i < frames; i++)
            samples[i * channels + channel] = audio[i];
    }
    soundfile_write_samples("field.wav", (ToneFile){.channels = channels, .frames = frames},
                            samples);
}

static Vec3 speaker_direction(int speaker)
{
    const Scene *scene = control_scene(stage_control());
    const Section *section = scene->sections[KIND_SPEAKER]->pdata[speaker];
    return vec3_unit(vec3_from(section_get(section, KEY_SPEAKER_POSITION)->numbers));
}

// The degrees between Gerzon's energy vector and the source, at worst, for a listener who has
// turned to the right by `yaw`.
static double worst_miss(const char *rig, double yaw)
{
    Vec3 forward = direction_from_angles(yaw, 0);
    Basis facing = {direction_from_angles(yaw + 90, 0), {0, 1, 0}, forward};
    open_scene("%s[world]\naxes = unity\n[listener]\nforward = %g 0 %g\n"
               "[emitter a]\nsound = field\nambix = yes\n",
               rig, forward.x, forward.z);
    double worst = 0;
    for (int source = 0; source < SOURCES; source++) {
        Vec3 heard = {0};
        for (int speaker = 0; speaker < stage_channels(); speaker++)
            heard = vec3_add(heard,
                             vec3_scale(speaker_direction(speaker), slot_power(speaker, source)));
        double cosine =
            vec3_dot(vec3_unit(heard), basis_to_local(&facing, source_direction(source)));
        worst = fmax(worst, acos(fmin(cosine, 1)) * 180 / M_PI);
    }
    return worst;
}

static void a_third_order_render_is_within_5_degrees_on_a_dome(void **state)
{
    (void)state;
    render_field("ambix3");
    g_autoptr(GString) even = g_string_new(NULL), uneven = g_string_new(NULL);
    append_ring(even, 12, 0, 0);
    append_ring(even, 8, 30, 22.5);
    append_ring(even, 4, 60, 45);
    for (int i = 0; i < 24; i++)
        g_string_append_printf(uneven, "[speaker s%d]\npolar = %g %g %g\n", i,
                               (i < 11   ? i / 11.0
                                : i < 19 ? i / 8.0
                                         : i / 5.0) *
                                       360 +
                                   random_between(-9, 9),
                               i < 11 ? 0 : (i < 19 ? 33 : 65) + random_between(-7, 7),
                               random_between(3, 5));
    double misses[] = {worst_miss(even->str, 0), worst_miss(even->str, 70),
                       worst_miss(uneven->str, 0), worst_miss(uneven->str, -125)};
    print_message(
        "at worst %.1f and %.1f degrees on an even dome, %.1f and %.1f on an uneven one\n",
        misses[0], misses[1], misses[2], misses[3]);
    for (size_t i = 0; i < G_N_ELEMENTS(misses); i++)
        assert_below(misses[i], 5);
}

static void each_order_is_on_the_right_side_on_each_layout(void **state)
{
    (void)state;
    const char *const fields[] = {"ambix1", "ambix2", "ambix3"};
    const char *const layouts[] = {"binaural", "stereo", "quad", "5.1", "7.1", "7.1.4"};
    for (size_t field = 0; field < G_N_ELEMENTS(fields); field++) {
        render_field(fields[field]);
        for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
            open_scene(
                "[output]\nlayout = %s\n[world]\naxes = unity\n[ambience a]\nsound = field\n",
                layouts[i]);
            for (int source = 0; source < SOURCES; source++) {
                double rightward = source_direction(source).x, sides[3] = {0};
                for (int speaker = 0; speaker < stage_channels(); speaker++) {
                    double x = speaker_direction(speaker).x;
                    sides[1 + (x > 0.1) - (x < -0.1)] += slot_power(speaker, source);
                }
                double lean = decibels(sqrt(sides[2] / sides[0]));
                if (fabs(rightward) > 0.3)
                    assert_between(rightward > 0 ? lean : -lean, 1, INFINITY);
            }
        }
    }
}

static void a_turned_field_is_that_of_the_turned_sources(void **state)
{
    (void)state;
    render_field("ambix3");
    const char *scene = "[output]\nlayout = ambix3\n[world]\naxes = unity\n"
                        "[listener]\nforward = 1 2 3\nup = -2 1 0.5\n";
    Vec3 place = source_direction(0);
    open_scene("%s[emitter a]\nsound = field\n", scene);
    float *turned[16];
    for (int channel = 0; channel < 16; channel++)
        turned[channel] = stage_copy(channel, 0.02, 0.04);
    stage_open(scene);
    stage_send(0, "/play noise1 %.9f %.9f %.9f rolloff none gain 0.25", 3 * place.x, 3 * place.y,
               3 * place.z);
    for (int channel = 0; channel < 16; channel++) {
        assert_below(stage_difference_db(turned[channel], channel, 0.02, 0.04), -100);
        g_free(turned[channel]);
    }
}

static void with_a_position_a_field_is_alike_from_all_directions(void **state)
{
    (void)state;
    render_field("ambix2");
    open_scene("[output]\nlayout = ambix1\n[emitter a]\nsound = field\nposition = 0 0 -1\n");
    g_autofree float *placed = stage_copy(0, 0, 1.5);
    assert_near(stage_peak(1, 0, 1.5), 0, 0);
    open_scene(MONO);
    stage_send(0, "/play noise1 gain 0.25");
    assert_below(stage_difference_db(placed, 0, 0, 1.5), -100);
}

static void a_field_keeps_its_power_on_the_speakers_named(void **state)
{
    (void)state;
    render_field("ambix3");
    double powers[2] = {0};
    for (int is_kept = 0; is_kept <= 1; is_kept++) {
        open_scene("[output]\nlayout = 7.1\n[emitter a]\nsound = field\n%s",
                   is_kept ? "speakers = left rear_right centre\n" : "");
        for (int speaker = 0; speaker < 8; speaker++)
            powers[is_kept] += pow(stage_rms(speaker, 0, slot_start(SOURCES)), 2);
    }
    assert_near(stage_peak(1, 0, 1), 0, 0);
    assert_db_near(sqrt(powers[1]), sqrt(powers[0]), 2);
}

// The encoding equations are those of Furse and Malham, whose azimuth is to the left.
static void a_fuma_file_is_the_same_field_as_ambix(void **state)
{
    (void)state;
    const double a = -0.7, e = 0.4, c = cos(e), s = sin(e);
    const double l = sqrt(135.0 / 256) * c * (5 * s * s - 1), n = sqrt(27.0 / 4) * s * c * c;
    const double fuma[] = {H,
                           cos(a) * c,
                           sin(a) * c,
                           s,
                           1.5 * s * s - 0.5,
                           cos(a) * sin(2 * e),
                           sin(a) * sin(2 * e),
                           cos(2 * a) * c * c,
                           sin(2 * a) * c * c,
                           s * (5 * s * s - 3) / 2,
                           l * cos(a),
                           l * sin(a),
                           n * cos(2 * a),
                           n * sin(2 * a),
                           cos(3 * a) * c * c * c,
                           sin(3 * a) * c * c * c};
    stage_open("[output]\nlayout = ambix3\n");
    stage_send(0, "/play flat %.9f %.9f %.9f rolloff none", -3 * sin(a) * c, 3 * s,
               -3 * cos(a) * c);
    double ambix[16];
    for (int channel = 0; channel < 16; channel++)
        ambix[channel] = stage_sample(channel, 0.1);
    const int counts[] = {3, 4, 9, 16};
    for (size_t round = 0; round < 2 * G_N_ELEMENTS(counts); round++) {
        size_t i = round / 2;
        bool says_so = round % 2;
        SF_INFO info = {0, STAGE_RATE, counts[i], SF_FORMAT_WAVEX | SF_FORMAT_FLOAT};
        SNDFILE *file = sf_open(soundfile_path("old.amb"), SFM_WRITE, &info);
        if (says_so)
            sf_command(file, SFC_WAVEX_SET_AMBISONIC, NULL, SF_AMBISONIC_B_FORMAT);
        for (int frame = 0; frame < FRAMES; frame++)
            sf_writef_double(file, fuma, 1);
        sf_close(file);
#define OLD "[output]\nlayout = ambix3\n[emitter a]\nsound = old\ngain = 0.5\n"
        stage_open(says_so ? OLD : OLD "ambix = fuma\n");
        for (int channel = 0; channel < 16; channel++) {
            bool is_held = counts[i] == 3 ? channel < 4 && channel != 2 : channel < counts[i];
            assert_near(stage_sample(channel, 0.1), is_held ? ambix[channel] : 0, 1e-5);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(channels_names_a_speaker_for_each_or_drops_it),
        cmocka_unit_test(a_new_list_takes_over_without_a_click),
        cmocka_unit_test(a_list_keeps_its_places_when_a_speaker_leaves),
        cmocka_unit_test(a_bed_goes_in_order_to_as_many_speakers),
        cmocka_unit_test(lists_reach_across_outputs),
        cmocka_unit_test(each_output_takes_a_file_as_it_would_alone),
        cmocka_unit_test(a_file_with_no_mask_fills_a_custom_layout_in_order),
        cmocka_unit_test(a_mask_says_what_the_channels_are),
        cmocka_unit_test(every_speaker_of_a_mask_is_heard_on_every_layout),
        cmocka_unit_test(with_a_position_only_a_mask_makes_a_channel_the_lfe),
        cmocka_unit_test(auto_takes_a_file_for_ambix_unless_it_may_be_for_speakers),
        cmocka_unit_test(a_render_too_long_for_wav_is_still_a_field),
        cmocka_unit_test(a_third_order_render_is_within_5_degrees_on_a_dome),
        cmocka_unit_test(each_order_is_on_the_right_side_on_each_layout),
        cmocka_unit_test(a_turned_field_is_that_of_the_turned_sources),
        cmocka_unit_test(with_a_position_a_field_is_alike_from_all_directions),
        cmocka_unit_test(a_field_keeps_its_power_on_the_speakers_named),
        cmocka_unit_test(a_fuma_file_is_the_same_field_as_ambix),
    };
    return stage_run_tests(tests);
}
