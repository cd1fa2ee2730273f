#include "daemon/dsp/convolution/hall.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/dsp/convolution/convolver.h"
#include "daemon/dsp/effects/delay_line.h"

struct Hall {
    const Response *response;
    const MixKernels *kernels;
    Convolver *convolver;
    DelayLine *predelay;
    Lag lag;
    int rate;
    int until_idle; // frames
};

Bed hall_bed(const Response *response)
{
    int channels = response->channels, order = ambisonics_order_of(channels - 1);
    if (response->is_fuma && ambisonics_fuma_order(channels))
        return bed_usual(BED_FUMA, channels);
    if (channels <= 2)
        return bed_usual(BED_SURROUNDING, channels);
    return order <= ORDER_MAX && channels == ambisonics_count(order)
               ? bed_usual(BED_AMBIX, channels)
               : (Bed){0};
}

Hall *hall_new(Response *response, int rate, SimdLevel level)
{
    Hall *hall = g_new(Hall, 1);
    *hall =
        (Hall){response, mix_kernels(level), convolver_new(response, 1, response->channels, level),
               delay_line_new(1, rate / 2, level), .rate = rate};
    if (hall->convolver && hall->predelay)
        return hall;
    hall_free(hall);
    return NULL;
}

void hall_free(Hall *hall)
{
    if (hall) {
        convolver_free(hall->convolver);
        free(hall->predelay);
    }
    g_free(hall);
}

const Response *hall_response(const Hall *hall)
{
    return hall->response;
}

void hall_reset(Hall *hall)
{
    convolver_hush(hall->convolver);
    delay_line_hush(hall->predelay);
    hall->until_idle = 0;
}

void hall_take_tail(Hall *hall, Hall *from)
{
    if (!convolver_take_tail(hall->convolver, from->convolver))
        return;
    delay_line_copy(hall->predelay, from->predelay);
    hall->lag = from->lag;
    hall->until_idle = MAX(hall->until_idle, from->until_idle);
}

void hall_aim(Hall *hall, float predelay)
{
    lag_aim(&hall->lag, (int)lrintf(predelay * (float)hall->rate), hall_is_idle(hall));
}

void hall_run(Hall *hall, const float *in, float *const *out, Block block)
{
    if (hall->kernels->peak(in, block.frames) > 0)
        hall->until_idle =
            MAX(hall->until_idle, hall->lag.frames + hall->response->frames + block.segment);
    if (block.first + block.frames == block.segment)
        hall->until_idle = MAX(hall->until_idle - block.segment, 0);
    float delayed[BLOCK_MAX];
    delay_line_write(hall->predelay, 0, in, spline_holding(1), &hall->lag, block);
    delay_line_read(hall->predelay, 0, delayed, block.frames);
    delay_line_advance(hall->predelay, block.frames);
    convolver_run(hall->convolver, (const float *[]){delayed}, out, block.frames);
}

bool hall_is_idle(const Hall *hall)
{
    return hall->until_idle == 0;
}
