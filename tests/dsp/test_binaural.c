#include <mysofa.h>

// After mysofa.h, which has a field named I.
#include <complex.h>

#include "daemon/dsp/binaural/binaural.h"
#include "daemon/dsp/binaural/hrtf_design.h"
#include "daemon/dsp/panning/panner.h"
#include "tests/support/signal.h"

#define KEMAR "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa"

enum { RATE = 48000, SEGMENT = 256, LENGTH = 512, SEGMENTS = 40, FRAMES = SEGMENTS * SEGMENT };
enum { BAND_POINTS = 32, POINT_HERTZ = 50 };

static const int rates[] = {RATE, 22050, 44100, 96000, 192000};
static Hrtf *heads[G_N_ELEMENTS(rates)];

typedef struct {
    int rate;
    float ears[EARS][LENGTH];
} Response;

typedef struct {
    float xyz[3];
} Direction;

static Direction towards(double azimuth, double elevation)
{
    Vec3 direction = direction_from_angles(azimuth, elevation);
    return (Direction){{direction.x, direction.y, direction.z}};
}

#define AIM(way, spread) (&(Aim){{(way).xyz[0], (way).xyz[1], (way).xyz[2]}, spread})

static int load_heads(void **state G_GNUC_UNUSED)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++)
        if (!(heads[i] = hrtf_load(i ? KEMAR : NULL, rates[i], simd_level_count() - 1, NULL)))
            return -1;
    return 0;
}

static int free_heads(void **state G_GNUC_UNUSED)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++)
        hrtf_free(heads[i]);
    return 0;
}

static Response ring(Binaural *binaural, int head, float impulse)
{
    Response response = {.rate = rates[head]};
    float in[LENGTH] = {impulse};
    for (int at = 0; at < LENGTH; at += BLOCK_MAX)
        binaural_run(binaural, heads[head], in + at, response.ears[0] + at, response.ears[1] + at,
                     (Block){at, BLOCK_MAX, LENGTH});
    return response;
}

static Response respond(int head, Direction direction, float spread)
{
    Binaural binaural;
    binaural_reset(&binaural, heads[head], AIM(direction, spread));
    return ring(&binaural, head, 1);
}

static double complex response_at(const Response *response, int ear, double hertz)
{
    double complex sum = 0, phase = 1, step = cexp(-2 * I * M_PI * hertz / response->rate);
    for (int i = 0; i < LENGTH; i++, phase *= step)
        sum += response->ears[ear][i] * phase;
    return sum;
}

// `part` of the way through a band, as pink noise weighs it.
static double power_at(const Response *response, int ear, double low, double high, double part)
{
    return pow(cabs(response_at(response, ear, low * pow(high / low, part))), 2);
}

static double loudness_db(const Response *response, double low, double high)
{
    double sum = 0;
    for (int i = 0; i < BAND_POINTS; i++)
        for (int ear = 0; ear < EARS; ear++)
            sum += power_at(response, ear, low, high, (i + 0.5) / BAND_POINTS);
    return 10 * log10(sum / BAND_POINTS);
}

// From each ear's share at each frequency, so that a colour common to both ears does not count.
// The points must be closer than a notch is wide, or one that falls in a notch decides the result.
static double level_difference(const Response *response, double low, double high)
{
    int points = MAX(BAND_POINTS, low / POINT_HERTZ);
    double left_share = 0;
    for (int i = 0; i < points; i++) {
        double part = (i + 0.5) / points, left = power_at(response, 0, low, high, part);
        left_share += left / (left + power_at(response, 1, low, high, part)) / points;
    }
    return 10 * log10(left_share / (1 - left_share));
}

// Microseconds by which the left ear is later: the peak of the cross-correlation below 1.5 kHz.
static double time_difference(const Response *response)
{
    enum { POINTS = 30, STEP_HZ = 50 };
    double complex cross[POINTS];
    for (int i = 0; i < POINTS; i++)
        cross[i] = response_at(response, 0, (i + 1) * STEP_HZ) *
                   conj(response_at(response, 1, (i + 1) * STEP_HZ));
    double best = 0, peak = 0;
    for (int lag = -1000; lag <= 1000; lag += 4) {
        double complex sum = 0, step = cexp(2e-6 * I * M_PI * STEP_HZ * lag);
        for (int i = POINTS - 1; i >= 0; i--)
            sum = (sum + cross[i]) * step;
        if (creal(sum) > peak) {
            peak = creal(sum);
            best = lag;
        }
    }
    return best;
}

static void check_level(const Response *made, const Response *measured, int low, int high,
                        double tolerance)
{
    assert_near(level_difference(made, low, high), level_difference(measured, low, high),
                tolerance);
}

static void check_cues(const Response *measured, Direction direction)
{
    for (size_t head = 0; head < G_N_ELEMENTS(rates); head++) {
        Response made = respond(head, direction, 0);
        assert_near(time_difference(&made) - time_difference(measured), 0, 40);
        check_level(&made, measured, 20, 10000, 1.5);
        for (int low = 250; low <= 4000; low *= 2)
            check_level(&made, measured, low, 2 * low, 1.5);
        if (rates[head] > 2 * 16000)
            check_level(&made, measured, 8000, 16000, 2);
    }
}

static void test_cues_match_the_file_round_the_horizon(void **state G_GNUC_UNUSED)
{
    int status, checked = 0;
    struct MYSOFA_HRTF *file = mysofa_load(KEMAR, &status);
    assert_int_equal(file->N, LENGTH);
    for (size_t i = 0; i < file->M; i++) {
        const float *leftward_and_up = file->SourcePosition.values + 3 * i;
        if (leftward_and_up[1] != 0)
            continue;
        Response measured = {.rate = (int)file->DataSamplingRate.values[0]};
        memcpy(measured.ears, file->DataIR.values + i * EARS * LENGTH, sizeof measured.ears);
        check_cues(&measured, towards(-leftward_and_up[0], 0));
        checked++;
    }
    assert_int_equal(checked, 72);
    mysofa_free(file);
}

static void test_a_stated_delay_adds_to_the_measured_one(void **state G_GNUC_UNUSED)
{
    const float left[64] = {[30] = 0.5F}, right[64] = {[6] = 1};
    Measurement measurement = {{1, 0, 0}, {left, right}, 200e-6};
    Sofa sofa = {.rate = 96000, .length = 64, .count = 1, .measurements = &measurement};
    g_autofree EarPair *pair = hrtf_design(&sofa, RATE, 32);
    assert_near(pair->lag, (24 / 96000.0 + 200e-6) * RATE, 1e-3);
    assert_near(pair->filters[0] / pair->filters[32], 0.5, 1e-3);
}

// A measuring loudspeaker has little bass, so the phase there may be anything.
static void test_noise_in_the_bass_does_not_mislead_the_lag(void **state G_GNUC_UNUSED)
{
    enum { LAG = 30, PERIOD = RATE / 100 };
    float left[PERIOD] = {[LAG] = 1}, right[PERIOD] = {1};
    for (int hertz = 300; hertz <= 400; hertz += 100)
        for (int i = 0; i < PERIOD; i++) // turns that frequency over, and leaves a tenth of it
            left[i] -= 1.1 * 2 / PERIOD * cos(2 * M_PI * hertz * (i - LAG) / RATE);
    Measurement measurement = {{1, 0, 0}, {left, right}};
    Sofa sofa = {.rate = RATE, .length = PERIOD, .count = 1, .measurements = &measurement};
    g_autofree EarPair *pair = hrtf_design(&sofa, RATE, 32);
    Response made = {.rate = RATE};
    memcpy(made.ears[0], pair->filters, 32 * sizeof(float));
    memcpy(made.ears[1], pair->filters + 32, 32 * sizeof(float));
    assert_near(time_difference(&made) + 1e6 * pair->lag / RATE, 1e6 * LAG / RATE, 40);
}

static void test_loudness_and_bass_match_stereo(void **state G_GNUC_UNUSED)
{
    for (int trial = 0; trial < 400; trial++) {
        int head = random_below(G_N_ELEMENTS(rates));
        Direction direction = towards(random_between(0, 360), random_between(-90, 90));
        Response made = respond(head, direction, trial % 4 ? 0 : random_between(0, 1));
        assert_near(loudness_db(&made, 20, MIN(20000, rates[head] / 2)), 0, 3);
        assert_near(loudness_db(&made, 20, 200), 0, 3);
    }
}

static void test_full_spread_is_plain(void **state G_GNUC_UNUSED)
{
    Response made = respond(0, towards(70, 10), 1);
    for (int ear = 0; ear < EARS; ear++)
        for (int i = 0; i < LENGTH; i++)
            assert_near(made.ears[ear][i], i == BINAURAL_LATENCY ? M_SQRT1_2 : 0, 1e-7);
}

typedef struct {
    Direction directions[SEGMENTS];
    float spreads[SEGMENTS];
} Path;

// Leaps across the head and anywhere, with rests and slow drifts between.
static Path restless_path(void)
{
    Path path;
    double azimuth = 90, elevation = 0, spread = 0;
    for (int i = 0; i < SEGMENTS; i++) {
        if (i < 16 && i % 3 == 0) {
            azimuth = -azimuth;
        } else if (i >= 16 && i % 5 == 0) {
            azimuth = random_between(0, 360);
            elevation = random_between(-90, 90);
            spread = i % 3 / 2.0;
        } else if (i >= 16) {
            azimuth += i < 32 ? 1.5 : 0.1;
        }
        path.directions[i] = towards(azimuth, elevation);
        path.spreads[i] = spread;
    }
    return path;
}

static void render(const Hrtf *hrtf, const Path *path, const float *in, float out[EARS][FRAMES],
                   bool is_cut)
{
    Binaural binaural;
    memset(&binaural, -1, sizeof binaural);
    binaural_reset(&binaural, hrtf, AIM(path->directions[0], path->spreads[0]));
    for (int at = 0, frames; at < FRAMES; at += frames) {
        int segment = at / SEGMENT, first = at % SEGMENT;
        if (first == 0)
            binaural_aim(&binaural, hrtf, AIM(path->directions[segment], path->spreads[segment]));
        frames = is_cut ? random_block_frames(SEGMENT - first) : SEGMENT;
        binaural_run(&binaural, hrtf, in + at, out[0] + at, out[1] + at,
                     (Block){first, frames, SEGMENT});
    }
}

static void test_motion_makes_no_click(void **state G_GNUC_UNUSED)
{
    static float out[EARS][FRAMES];
    g_autofree float *sine = signal_sine(FRAMES, 100.0 / RATE, 0.5);
    for (int trial = 0; trial < 10; trial++) {
        Path path = restless_path();
        render(heads[0], &path, sine, out, true);
        for (int ear = 0; ear < EARS; ear++)
            assert_between(signal_click_db(out[ear], FRAMES, RATE), -INFINITY, -80);
    }
}

static void test_a_jump_is_complete_in_two_segments(void **state G_GNUC_UNUSED)
{
    static float jumped[EARS][FRAMES], stayed[EARS][FRAMES];
    g_autofree float *noise = signal_noise(FRAMES);
    Path path = {0};
    for (int i = 0; i < SEGMENTS; i++)
        path.directions[i] = towards(90, 0);
    render(heads[0], &path, noise, stayed, false);
    path.directions[0] = towards(-90, 0);
    render(heads[0], &path, noise, jumped, false);
    for (int ear = 0; ear < EARS; ear++)
        assert_memory_equal(jumped[ear] + 3 * SEGMENT, stayed[ear] + 3 * SEGMENT,
                            SEGMENT * sizeof(float));
}

static void test_a_slow_drift_is_smooth_and_arrives(void **state G_GNUC_UNUSED)
{
    static float drifted[EARS][FRAMES], stayed[EARS][FRAMES];
    g_autofree float *sine = signal_sine(FRAMES, 100.0 / RATE, 0.5);
    enum { STEPS = SEGMENTS - 6 };
    for (int halvings = 0; halvings < 8; halvings++) {
        double step = ldexp(0.48, -halvings);
        Path path = {0}, still = {0};
        for (int i = 0; i < SEGMENTS; i++) {
            path.directions[i] = towards(40 + step * MIN(i, STEPS), 10);
            still.directions[i] = towards(40 + step * STEPS, 10);
        }
        render(heads[0], &path, sine, drifted, true);
        render(heads[0], &still, sine, stayed, true);
        for (int ear = 0; ear < EARS; ear++) {
            assert_between(signal_click_db(drifted[ear], FRAMES, RATE), -INFINITY, -100);
            assert_memory_equal(drifted[ear] + FRAMES - SEGMENT / 2,
                                stayed[ear] + FRAMES - SEGMENT / 2, SEGMENT / 2 * sizeof(float));
        }
    }
}

// Crossfading two delays would notch a tone that they put in opposite phase.
static void test_a_passing_tone_is_not_combed(void **state G_GNUC_UNUSED)
{
    static float out[EARS][FRAMES];
    g_autofree float *sine = signal_sine(FRAMES, 750.0 / RATE, M_SQRT2);
    Path path = {0};
    for (int i = 0; i < SEGMENTS; i++)
        path.directions[i] = towards(i < SEGMENTS / 2 ? -90 : 90, 0);
    render(heads[0], &path, sine, out, false);
    double quiet_ear = signal_rms(out[1] + SEGMENT, SEGMENT);
    for (int ear = 0; ear < EARS; ear++)
        for (int at = SEGMENT; at + 64 <= FRAMES; at += 16)
            assert_between(decibels(signal_rms(out[ear] + at, 64) / quiet_ear), -2, 12);
}

static double reference_filter(const HrtfBlend *blend, int ear, const float *in, int at)
{
    const Hrtf *hrtf = heads[0];
    double sum = blend->plain * in[at];
    for (int i = 0; i < HRTF_BLENDED; i++)
        for (int tap = 0; tap < hrtf->taps && tap <= at; tap++)
            sum += (double)blend->weights[i] *
                   hrtf_filters(hrtf, blend->nodes[i])[ear * hrtf->taps + tap] * in[at - tap];
    return sum;
}

static double reference_slope(const double *at)
{
    return (5 * (at[1] - at[-1]) - (at[2] - at[-2])) / 6;
}

static double reference_read(const double *signal, double place)
{
    const double *at = signal + (int)floor(place);
    double t = place - floor(place), s = 1 - t;
    return s * s * ((1 + 2 * t) * at[0] + t * reference_slope(at)) +
           t * t * ((1 + 2 * s) * at[1] - s * reference_slope(at + 1));
}

static void reference_render(const Path *path, const float *in, int ear, double *out)
{
    static double line[HRTF_DELAY_MAX + FRAMES + 1];
    double *filtered = line + HRTF_DELAY_MAX;
    Binaural aims;
    binaural_reset(&aims, heads[0], AIM(path->directions[0], path->spreads[0]));
    for (int at = 0; at < FRAMES; at++) {
        int segment = at / SEGMENT;
        if (at % SEGMENT == 0)
            binaural_aim(&aims, heads[0], AIM(path->directions[segment], path->spreads[segment]));
        double u = at % SEGMENT / (double)SEGMENT;
        double t = aims.motion == BINAURAL_STILL ? 1 : fmin(1, u * aims.motion);
        double fade = t * t * (3 - 2 * t);
        filtered[at] = (1 - fade) * reference_filter(&aims.from.point, ear, in, at) +
                       fade * reference_filter(&aims.to.point, ear, in, at);
        double delay = BINAURAL_LATENCY + (double)spline_at(&aims.delays[ear], u);
        out[at] = reference_read(filtered, at - delay);
    }
}

static void test_each_kernel_matches_the_reference_however_cut(void **state G_GNUC_UNUSED)
{
    static float whole[EARS][FRAMES], cut[EARS][FRAMES];
    static double expected[EARS][FRAMES];
    g_autofree float *noise = signal_noise(FRAMES);
    Path path = restless_path();
    for (int ear = 0; ear < EARS; ear++)
        reference_render(&path, noise, ear, expected[ear]);
    Hrtf hrtf = *heads[0];
    for (int level = 0; level < simd_level_count(); level++) {
        hrtf.simd = level;
        render(&hrtf, &path, noise, whole, false);
        render(&hrtf, &path, noise, cut, true);
        for (int ear = 0; ear < EARS; ear++) {
            for (int at = 0; at < FRAMES; at++) {
                assert_near(whole[ear][at], expected[ear][at], 3e-5);
                assert_near(cut[ear][at], whole[ear][at], 1e-7);
            }
        }
    }
}

static Response respond_to_bed(BedKind kind, const float *impulses, int channels, Basis listener)
{
    Response sum = {.rate = RATE};
    for (int channel = 0; channel < channels; channel++) {
        Binaural binaural;
        binaural_reset_bed(&binaural, heads[0], bed_usual(kind, channels), channel, &listener);
        Response part = ring(&binaural, 0, impulses[channel]);
        for (int ear = 0; ear < EARS; ear++)
            for (int i = 0; i < LENGTH; i++)
                sum.ears[ear][i] += part.ears[ear][i];
    }
    return sum;
}

static void test_beds_are_heard_through_virtual_speakers(void **state G_GNUC_UNUSED)
{
    const Basis facing_right = {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}};
    Response speaker = respond(0, towards(-110, 0), 0);
    Response with_lfe = respond_to_bed(BED_DIRECT, (float[]){0, 0, 0, 1, 1, 0}, 6, facing_right);
    for (int i = 0; i < LENGTH; i++)
        assert_near(with_lfe.ears[1][i], speaker.ears[1][i], 1e-7);

    Response ahead = respond_to_bed(BED_AMBIX, (float[]){1, 0, 0, 1}, 4, facing_right);
    assert_between(level_difference(&ahead, 1000, 8000), 6, 30);
    assert_between(time_difference(&ahead), -800, -250);
    assert_near(loudness_db(&ahead, 20, 20000), 0, 3);
}

static void test_a_field_has_the_head_s_cues_and_colour(void **state G_GNUC_UNUSED)
{
    const Basis facing_forward = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    // Microseconds, and decibels in any octave, at the worst azimuth.
    const double limits[ORDER_MAX][3] = {{400, 7.5, 6}, {150, 4, 3}, {50, 4.2, 2}};
    for (int order = 1; order <= ORDER_MAX; order++) {
        double time = 0, level = 0, colour = 0;
        for (int azimuth = 0; azimuth < 360; azimuth += 15) {
            float wave[HARMONICS_MAX];
            ambisonics_encode_point(direction_from_angles(azimuth, 0), wave);
            Response point = respond(0, towards(azimuth, 0), 0);
            Response field =
                respond_to_bed(BED_AMBIX, wave, ambisonics_count(order), facing_forward);
            time = fmax(time, fabs(time_difference(&field) - time_difference(&point)));
            for (int low = 250; low <= 4000; low *= 2) {
                level = fmax(level, fabs(level_difference(&field, low, 2 * low) -
                                         level_difference(&point, low, 2 * low)));
                colour = fmax(colour, fabs(loudness_db(&field, low, 2 * low) -
                                           loudness_db(&point, low, 2 * low)));
            }
        }
        print_message("order %d: %.0f us, %.1f dB between the ears, %.1f dB of colour\n", order,
                      time, level, colour);
        assert_between(time, 0, limits[order - 1][0]);
        assert_between(level, 0, limits[order - 1][1]);
        assert_between(colour, 0, limits[order - 1][2]);
    }
}

// By how many decibels more than at 1 m the ears of a rigid sphere of 8.75 cm differ: equation 7 of
// Duda and Martens (1998), summed with SciPy's Bessel functions.
static void test_the_ears_differ_more_as_a_sound_comes_near(void **state G_GNUC_UNUSED)
{
    static const double hertz[] = {100, 500, 1000, 2000, 4000, 8000};
    static const struct {
        double metres, azimuth, growth[G_N_ELEMENTS(hertz)];
    } sphere[] = {
        {0.3, 20, {1.7, 1.5, 1.3, 1.5, 1.7, 2.1}},
        {0.3, 60, {4.6, 4.1, 3.9, 4.0, 4.4, 4.9}},
        {0.3, 90, {5.5, 4.9, 4.7, 4.7, 5.0, 5.5}},
        {0.15, 20, {3.3, 3.0, 2.7, 2.9, 3.3, 4.0}},
        {0.15, 45, {7.8, 7.2, 6.6, 7.1, 7.7, 8.9}},
        {0.15, 75, {13.3, 12.2, 11.7, 11.7, 12.5, 13.8}},
        {0.15, 90, {14.5, 13.4, 12.8, 12.7, 13.5, 14.8}},
    };
    double worst = 0;
    for (size_t head = 0; head < G_N_ELEMENTS(rates); head++) {
        for (size_t i = 0; i < 2 * G_N_ELEMENTS(sphere); i++) {
            int near_ear = (int)(i % 2);
            Direction way = towards(sphere[i / 2].azimuth * (near_ear ? 1 : -1), 0);
            Aim aim = *AIM(way, 0);
            aim.nearness = (float)(1 / sphere[i / 2].metres);
            Binaural binaural;
            binaural_reset(&binaural, heads[head], &aim);
            Response near = ring(&binaural, (int)head, 1), far = respond((int)head, way, 0);
            for (size_t band = 0; band < G_N_ELEMENTS(hertz); band++) {
                double gains[EARS];
                for (int ear = 0; ear < EARS; ear++)
                    gains[ear] = cabs(response_at(&near, ear, hertz[band]) /
                                      response_at(&far, ear, hertz[band]));
                worst = fmax(worst, fabs(decibels(gains[near_ear] / gains[!near_ear]) -
                                         sphere[i / 2].growth[band]));
            }
        }
    }
    print_message("within %.2f dB of the sphere\n", worst);
    assert_between(worst, 0, 1);
}

static void test_a_stereo_source_inside_the_head_plays_straight(void **state G_GNUC_UNUSED)
{
    g_autoptr(Panner) panner = panner_new(LAYOUT_BINAURAL, false, NULL, 0, NULL);
    float gains[EARS];
    panner_source(panner, &(Aim){.direction = {1, 0, 0}, .spread = 1},
                  bed_usual(BED_SURROUNDING, 2), 0, NULL, gains);
    Response made = respond(0, towards(90, 0), 1);
    assert_near(gains[0] * made.ears[0][BINAURAL_LATENCY], 1, 1e-6);
    assert_near(gains[1], 0, 0);
}

static void test_a_bad_file_is_refused_by_name(void **state G_GNUC_UNUSED)
{
    static const char *const paths[] = {"/no/such/head.sofa", "/dev/null"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(hrtf_load(paths[i], RATE, SIMD_BASELINE, &error));
        assert_non_null(strstr(error->message, paths[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cues_match_the_file_round_the_horizon),
        cmocka_unit_test(test_a_stated_delay_adds_to_the_measured_one),
        cmocka_unit_test(test_noise_in_the_bass_does_not_mislead_the_lag),
        cmocka_unit_test(test_loudness_and_bass_match_stereo),
        cmocka_unit_test(test_full_spread_is_plain),
        cmocka_unit_test(test_motion_makes_no_click),
        cmocka_unit_test(test_a_jump_is_complete_in_two_segments),
        cmocka_unit_test(test_a_slow_drift_is_smooth_and_arrives),
        cmocka_unit_test(test_a_passing_tone_is_not_combed),
        cmocka_unit_test(test_each_kernel_matches_the_reference_however_cut),
        cmocka_unit_test(test_beds_are_heard_through_virtual_speakers),
        cmocka_unit_test(test_a_field_has_the_head_s_cues_and_colour),
        cmocka_unit_test(test_the_ears_differ_more_as_a_sound_comes_near),
        cmocka_unit_test(test_a_stereo_source_inside_the_head_plays_straight),
        cmocka_unit_test(test_a_bad_file_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, load_heads, free_heads);
}
