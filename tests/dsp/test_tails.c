// An effect takes the tail of another, which plays on. Each must sound like one that was left
// alone.

#include <stdlib.h>
#include <string.h>

#include "daemon/dsp/catalogue.h"
#include "daemon/dsp/convolution/response.h"
#include "tests/support/signal.h"

enum { RATE = 48000, SEGMENT = 256, CHANNELS = 2, SEGMENTS = 400, FRAMES = SEGMENT * SEGMENTS };
// The old one runs a period ahead.
enum { PERIOD_SEGMENTS = 4 };

static Effect *make(Response *response, float seconds)
{
    const float values[VALUE_FIRST_PORT] = {[VALUE_MIX] = 1, [VALUE_TIME] = seconds};
    Effect *effect = catalogue_make(
        &(EffectPlan){response ? EFFECT_CONVOLUTION : EFFECT_DELAY, RATE, CHANNELS, SIMD_BASELINE,
                      response, .values = values, .value_count = VALUE_FIRST_PORT},
        NULL);
    effect_aim(effect, true, true);
    return effect;
}

// In place. Each channel has FRAMES.
static void run_period(Effect *effect, float *audio, int first)
{
    for (int segment = first; segment < first + PERIOD_SEGMENTS; segment++) {
        float *channels[] = {audio + segment * SEGMENT, audio + FRAMES + segment * SEGMENT};
        effect_aim(effect, true, false);
        for (int at = 0; at < SEGMENT; at += BLOCK_MAX)
            effect_run(effect, (float *[]){channels[0] + at, channels[1] + at}, NULL,
                       (Block){at, MIN(BLOCK_MAX, SEGMENT), SEGMENT});
    }
}

static void assert_hands_over(Response *response, float old_seconds, float new_seconds)
{
    enum { OLD, NEW, OLD_ALONE, NEW_ALONE, COUNT };
    int taken_at = PERIOD_SEGMENTS * (50 + random_below(20));
    float *noise = signal_noise(CHANNELS * FRAMES), *audio[COUNT];
    Effect *effects[COUNT];
    for (int i = 0; i < COUNT; i++) {
        effects[i] = make(response, i == OLD || i == OLD_ALONE ? old_seconds : new_seconds);
        audio[i] = g_memdup2(noise, sizeof *noise * CHANNELS * FRAMES);
    }
    for (int segment = 0; segment < SEGMENTS; segment += PERIOD_SEGMENTS) {
        if (segment == taken_at)
            assert_true(effect_take_tail(effects[NEW], effects[OLD]));
        for (int i = 0; i < COUNT; i++)
            if (i != NEW || segment >= taken_at)
                run_period(effects[i], audio[i], segment);
    }
    for (int channel = 0; channel < CHANNELS; channel++) {
        for (int at = channel * FRAMES + taken_at * SEGMENT; at < (channel + 1) * FRAMES; at++) {
            assert_near(audio[OLD][at], audio[OLD_ALONE][at], 0);
            assert_near(audio[NEW][at], audio[NEW_ALONE][at], 0);
        }
    }
    for (int i = COUNT; i-- > 0;) {
        effect_unref(effects[i]);
        g_free(audio[i]);
    }
    free(noise);
}

static void a_convolution_hands_over_its_tail(void **state)
{
    (void)state;
    float *taps = signal_noise(RATE / 2);
    g_autoptr(Response) response = response_new(taps, 1, RATE / 2);
    free(taps);
    for (int round = 0; round < 4; round++)
        assert_hands_over(response, 0, 0);
}

static void so_does_a_delay_whatever_its_new_time(void **state)
{
    (void)state;
    const float times[] = {0.01F, 0.2F, 0.21F, 0.3F, 0.45F, 0.9F};
    for (size_t from = 0; from < G_N_ELEMENTS(times); from++)
        for (size_t to = 0; to < G_N_ELEMENTS(times) && times[to] <= 2 * times[from]; to++)
            assert_hands_over(NULL, times[from], times[to]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_convolution_hands_over_its_tail),
        cmocka_unit_test(so_does_a_delay_whatever_its_new_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
