// An LV2 plug-in for the tests: a gain that its worker sets, and a switch that makes it blow up.

#include <lv2/core/lv2_util.h>
#include <lv2/worker/worker.h>
#include <math.h>
#include <stdlib.h>

enum { IN, OUT, GAIN, IS_BROKEN, LATENCY, PORTS };

typedef struct {
    float *ports[PORTS];
    const LV2_Worker_Schedule *worker;
    float asked, gain;
} Probe;

static LV2_Handle instantiate(const LV2_Descriptor *descriptor, double rate, const char *bundle,
                              const LV2_Feature *const *features)
{
    (void)descriptor, (void)rate, (void)bundle;
    Probe *probe = calloc(1, sizeof *probe);
    probe->worker = lv2_features_data(features, LV2_WORKER__schedule);
    return probe;
}

static void connect_port(LV2_Handle handle, uint32_t port, void *data)
{
    ((Probe *)handle)->ports[port] = data;
}

static void run(LV2_Handle handle, uint32_t frames)
{
    Probe *probe = handle;
    *probe->ports[LATENCY] = 0;
    float *wanted = probe->ports[GAIN];
    if (*wanted != probe->asked &&
        probe->worker->schedule_work(probe->worker->handle, sizeof *wanted, wanted) ==
            LV2_WORKER_SUCCESS)
        probe->asked = *wanted;
    for (uint32_t i = 0; i < frames; i++)
        probe->ports[OUT][i] = *probe->ports[IS_BROKEN] > 0 ? i % 2 ? NAN : INFINITY
                                                            : probe->ports[IN][i] * probe->gain;
}

static LV2_Worker_Status work(LV2_Handle handle, LV2_Worker_Respond_Function respond,
                              LV2_Worker_Respond_Handle asker, uint32_t size, const void *data)
{
    (void)handle;
    return respond(asker, size, data);
}

static LV2_Worker_Status take_answer(LV2_Handle handle, uint32_t size, const void *data)
{
    (void)size;
    ((Probe *)handle)->gain = *(const float *)data;
    return LV2_WORKER_SUCCESS;
}

static const void *extension_data(const char *uri)
{
    static const LV2_Worker_Interface worker = {work, take_answer};
    return strcmp(uri, LV2_WORKER__interface) == 0 ? &worker : NULL;
}

LV2_SYMBOL_EXPORT const LV2_Descriptor *lv2_descriptor(uint32_t index)
{
    static const LV2_Descriptor descriptor = {
        "urn:earfield:probe", instantiate, connect_port, NULL, run, NULL, free, extension_data};
    return index == 0 ? &descriptor : NULL;
}
