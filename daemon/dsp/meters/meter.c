#include "daemon/dsp/meters/meter.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/base/job.h"
#include "daemon/base/memory.h"
#include "daemon/base/queue.h"
#include "daemon/dsp/kernels/block.h"
#include "protocol/error.h"

enum { QUEUE_SECONDS = 2, PAUSE_MICROSECONDS = 50000 };

struct Meter {
    Queue quanta; // each holds QUANTUM frames of every channel in turn
    Loudness *loudness;
    int channels;
    Job thread;
    atomic_bool is_ending;
    pthread_mutex_t lock;
    LoudnessReading reading; // the thread's latest, under that lock
};

static void measure(Meter *meter)
{
    for (const float *audio; (audio = queue_front(&meter->quanta)); queue_pop(&meter->quanta)) {
        const float *channels[LOUDNESS_CHANNELS_MAX];
        for (int channel = 0; channel < meter->channels; channel++)
            channels[channel] = audio + channel * QUANTUM;
        loudness_add(meter->loudness, channels, QUANTUM);
    }
}

static void keep_measuring(void *data)
{
    Meter *meter = data;
    for (; !meter->is_ending; g_usleep(PAUSE_MICROSECONDS)) {
        measure(meter);
        LoudnessReading reading = loudness_read(meter->loudness);
        pthread_mutex_lock(&meter->lock);
        meter->reading = reading;
        pthread_mutex_unlock(&meter->lock);
    }
}

Meter *meter_new(const Rig *rig, int rate, bool is_live, GError **error)
{
    g_autoptr(Loudness) loudness = loudness_new(rig, rate, error);
    if (!loudness)
        return NULL;
    Meter *meter = memory_resident(1, sizeof *meter);
    if (!meter)
        return refuse_null(error, "there is not enough memory for the meter");
    meter->loudness = g_steal_pointer(&loudness);
    pthread_mutex_init(&meter->lock, NULL);
    meter->channels = rig->count;
    meter->reading =
        (LoudnessReading){LOUDNESS_FLOOR, LOUDNESS_FLOOR, LOUDNESS_FLOOR, LOUDNESS_FLOOR};
    if (queue_init(&meter->quanta, rig->count * QUANTUM * sizeof(float),
                   QUEUE_SECONDS * rate / QUANTUM) &&
        (!is_live || job_start_thread(&meter->thread, "meter", keep_measuring, meter) == 0))
        return meter;
    meter_free(meter);
    return refuse_null(error, "there is not enough memory for the meter");
}

void meter_free(Meter *meter)
{
    if (!meter)
        return;
    meter->is_ending = true;
    job_join(&meter->thread);
    queue_clear(&meter->quanta);
    loudness_free(meter->loudness);
    free(meter);
}

void meter_take(Meter *meter, float *const *channels, int frames)
{
    float *audio;
    for (int at = 0; at < frames && (audio = queue_stage(&meter->quanta)); at += QUANTUM)
        for (int channel = 0; channel < meter->channels; channel++)
            memcpy(audio + channel * QUANTUM, channels[channel] + at, QUANTUM * sizeof(float));
    queue_publish(&meter->quanta);
}

void meter_catch_up(Meter *meter)
{
    if (!meter->thread.has_thread)
        measure(meter);
}

LoudnessReading meter_read(Meter *meter)
{
    if (!meter->thread.has_thread) {
        measure(meter);
        return loudness_read(meter->loudness);
    }
    pthread_mutex_lock(&meter->lock);
    LoudnessReading reading = meter->reading;
    pthread_mutex_unlock(&meter->lock);
    return reading;
}
