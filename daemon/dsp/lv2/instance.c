#include "daemon/dsp/lv2/instance.h"

#include <lv2/atom/atom.h>
#include <lv2/buf-size/buf-size.h>
#include <lv2/options/options.h>
#include <lv2/parameters/parameters.h>
#include <lv2/state/state.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/dsp/effects/delay_line.h"
#include "daemon/dsp/lv2/plugin.h"
#include "daemon/dsp/lv2/worker.h"

// A plug-in does not say how long its tail is. One that is silent for this long has none left.
enum { SILENT_SECONDS = 10 };

// Anything above +60 dBFS is a plug-in that has blown up.
static const float LOUDEST = 1000;

typedef struct {
    PluginWorker worker;
    LV2_Feature schedule;
    LilvInstance *lilv;
    bool is_active;
} Copy;

typedef struct {
    Effect effect;
    Plugin *plugin;
    Copy *copies;
    int copy_count;
    void **buffers;   // of each port; the copies take turns with them
    Spline *settings; // of each port, if it is a control input
    DelayLine *dry;   // only for a plug-in that reports a latency
    Lag lag;

    LV2_URID sequence, chunk;
    int32_t fewest_frames, most_frames, events_size;
    float rate;
    LV2_Options_Option options[6];
} Instance;

static LV2_Options_Option option(const char *key, const char *type, const void *value)
{
    return (LV2_Options_Option){LV2_OPTIONS_INSTANCE, 0, urid_of(key), 4, urid_of(type), value};
}

static void fill_options(Instance *instance)
{
    instance->sequence = urid_of(LV2_ATOM__Sequence);
    instance->chunk = urid_of(LV2_ATOM__Chunk);
    instance->fewest_frames = QUANTUM;
    instance->most_frames = BLOCK_MAX;
    instance->events_size = PLUGIN_EVENTS_SIZE;
    instance->rate = (float)instance->effect.rate;
    LV2_Options_Option *next = instance->options;
    *next++ = option(LV2_BUF_SIZE__minBlockLength, LV2_ATOM__Int, &instance->fewest_frames);
    *next++ = option(LV2_BUF_SIZE__maxBlockLength, LV2_ATOM__Int, &instance->most_frames);
    *next++ = option(LV2_BUF_SIZE__nominalBlockLength, LV2_ATOM__Int, &instance->most_frames);
    *next++ = option(LV2_BUF_SIZE__sequenceSize, LV2_ATOM__Int, &instance->events_size);
    *next = option(LV2_PARAMETERS__sampleRate, LV2_ATOM__Float, &instance->rate);
}

static bool make_buffers(Instance *instance, GError **error)
{
    const Plugin *plugin = instance->plugin;
    instance->buffers = g_new0(void *, plugin->port_count);
    instance->settings = g_new0(Spline, plugin->port_count);
    for (int i = 0; i < plugin->port_count; i++) {
        const PluginPort *port = &plugin->ports[i];
        size_t size = port->type == PORT_EVENTS    ? sizeof(LV2_Atom) + port->size
                      : port->type == PORT_CONTROL ? sizeof(float)
                                                   : BLOCK_MAX * sizeof(float);
        if (port->type != PORT_UNUSED && !(instance->buffers[i] = effect_allocate(1, size, error)))
            return false;
    }
    if (plugin->latency_port < 0)
        return true;
    instance->dry = delay_line_new(instance->effect.channels,
                                   LATENCY_SECONDS_MAX * instance->effect.rate, SIMD_BASELINE);
    return instance->dry || refuse(error, "there is not enough memory for it");
}

static bool make_copy(Instance *instance, Copy *copy, GError **error)
{
    static const LV2_Feature bounded = {LV2_BUF_SIZE__boundedBlockLength};
    static const LV2_Feature loads_state = {LV2_STATE__loadDefaultState};
    const Plugin *plugin = instance->plugin;
    if (!plugin_worker_init(&copy->worker))
        return refuse(error, "there is not enough memory for it");
    copy->schedule = (LV2_Feature){LV2_WORKER__schedule, &copy->worker.schedule};
    const LV2_Feature options = {LV2_OPTIONS__options, instance->options};
    const LV2_Feature *features[] = {&URID_MAP,    &URID_UNMAP,     &options, &bounded,
                                     &loads_state, &copy->schedule, NULL};
    copy->lilv = plugin_instantiate(plugin, instance->effect.rate, features);
    if (!copy->lilv)
        return refuse(error, "%s would not start: its library is broken, or it refuses %d Hz",
                      plugin->name, instance->effect.rate);
    plugin_worker_attach(&copy->worker, copy->lilv);
    for (int i = 0; i < plugin->port_count; i++)
        lilv_instance_connect_port(copy->lilv, i, instance->buffers[i]);
    lilv_instance_activate(copy->lilv);
    copy->is_active = true;
    return true;
}

static void set(Effect *effect, bool at_once)
{
    Instance *instance = (Instance *)effect;
    for (int i = 0; i < instance->plugin->port_count; i++) {
        const PluginPort *port = &instance->plugin->ports[i];
        if (port_is_setting(port))
            spline_move(
                &instance->settings[i],
                port_fit(port, effect->values[VALUE_FIRST_PORT + port->place], effect->rate),
                at_once || port->is_whole);
    }
    if (instance->dry) {
        float reported = *(float *)instance->buffers[instance->plugin->latency_port];
        effect->latency =
            (int)lrintf(fminf(fmaxf(reported, 0), LATENCY_SECONDS_MAX * effect->rate));
        lag_aim(&instance->lag, effect->latency, at_once);
    }
}

// A mono input takes the mean of the copy's channels. Inputs that outnumber the outputs are
// side-chains. Where the channels run out, the last stands in.
static void feed_audio(const Instance *instance, int place, float *const *channels, int count,
                       float *to, int frames)
{
    const Plugin *plugin = instance->plugin;
    int first = MIN(place, count - 1), sum = plugin->inputs == 1 ? count : place < plugin->outputs;
    memset(to, 0, frames * sizeof *to);
    for (int channel = first; channel < first + sum; channel++)
        for (int i = 0; i < frames; i++)
            to[i] += isfinite(channels[channel][i]) ? channels[channel][i] / (float)sum : 0;
}

static void feed_ports(Instance *instance, float *const *channels, int count, Block block)
{
    for (int i = 0; i < instance->plugin->port_count; i++) {
        const PluginPort *port = &instance->plugin->ports[i];
        void *buffer = instance->buffers[i];
        if (port_is_setting(port))
            *(float *)buffer =
                spline_at(&instance->settings[i], (float)block.first / (float)block.segment);
        else if (port->type == PORT_AUDIO && port->is_input)
            feed_audio(instance, port->place, channels, count, buffer, block.frames);
        else if (port->type == PORT_EVENTS && port->is_input)
            *(LV2_Atom_Sequence *)buffer =
                (LV2_Atom_Sequence){{sizeof(LV2_Atom_Sequence_Body), instance->sequence}};
        else if (port->type == PORT_EVENTS)
            *(LV2_Atom *)buffer = (LV2_Atom){port->size, instance->chunk};
    }
}

// Mixes one of the plug-in's outputs into the channel that it was made from.
static void take_output(Instance *instance, float *wet, int channel, float *samples, Block block)
{
    for (int i = 0; i < block.frames; i++)
        wet[i] = fabsf(wet[i]) <= LOUDEST ? wet[i] : 0;
    if (instance->dry)
        delay_line_pass(instance->dry, channel, samples, &instance->lag, block);
    instance->effect.kernels->blend(samples, wet, &instance->effect.mix, block);
}

static void run_part(Instance *instance, float *const *channels, int at, Block part)
{
    const Plugin *plugin = instance->plugin;
    for (int index = 0; index < instance->copy_count; index++) {
        int first = index * plugin->outputs;
        int count = MIN(plugin->outputs, instance->effect.channels - first);
        float *own[MAX(count, 1)];
        for (int i = 0; i < count; i++)
            own[i] = channels[first + i] + at;
        feed_ports(instance, own, count, part);
        lilv_instance_run(instance->copies[index].lilv, part.frames);
        plugin_worker_deliver(&instance->copies[index].worker);
        for (int i = 0; i < plugin->port_count; i++) {
            const PluginPort *port = &plugin->ports[i];
            if (port->type == PORT_AUDIO && !port->is_input && port->place < count)
                take_output(instance, instance->buffers[i], first + port->place, own[port->place],
                            part);
        }
    }
    if (instance->dry)
        delay_line_advance(instance->dry, part.frames);
}

// A port holds still through each of the plug-in's runs, so those are short while one moves.
static void run(Effect *effect, float *const *channels, const Sidechain *sidechain, Block block)
{
    (void)sidechain;
    Instance *instance = (Instance *)effect;
    int step = block.frames;
    for (int i = 0; i < instance->plugin->port_count; i++)
        step = spline_is_steady(&instance->settings[i]) ? step : QUANTUM;
    for (int at = 0; at < block.frames; at += step)
        run_part(instance, channels, at, (Block){block.first + at, step, block.segment});
}

// A plug-in reports its latency only once it has run, and some not until they have run twice.
static bool learn_latency(Instance *instance, GError **error)
{
    Effect *effect = &instance->effect;
    set(effect, true);
    for (int i = 0; i < 2; i++)
        run(effect, effect->scratch, NULL, (Block){0, BLOCK_MAX, BLOCK_MAX});
    set(effect, true);
    return effect->latency < LATENCY_SECONDS_MAX * effect->rate ||
           refuse(error, "the latency of %s must be under %d s", instance->plugin->name,
                  LATENCY_SECONDS_MAX);
}

static bool make(Effect *effect, const EffectPlan *plan, GError **error)
{
    Instance *instance = (Instance *)effect;
    instance->plugin = plugin_ref(plan->plugin);
    fill_options(instance);
    int count = (plan->channels + plan->plugin->outputs - 1) / plan->plugin->outputs;
    if (!make_buffers(instance, error) ||
        !(instance->copies = effect_allocate(count, sizeof(Copy), error)))
        return false;
    set(effect, true);
    feed_ports(instance, effect->scratch, 1, (Block){0, BLOCK_MAX, BLOCK_MAX});
    while (instance->copy_count < count)
        if (!make_copy(instance, &instance->copies[instance->copy_count++], error))
            return false;
    if (!learn_latency(instance, error))
        return false;
    for (int i = 0; i < count && plan->is_live; i++)
        if (!plugin_worker_go_live(&instance->copies[i].worker))
            return refuse(error, "there is no thread for the worker of %s", plan->plugin->name);
    return true;
}

static void clear(Effect *effect)
{
    Instance *instance = (Instance *)effect;
    if (!instance->plugin)
        return;
    for (int i = 0; i < instance->copy_count; i++) {
        Copy *copy = &instance->copies[i];
        plugin_worker_clear(&copy->worker);
        if (copy->is_active)
            lilv_instance_deactivate(copy->lilv);
        plugin_free_instance(copy->lilv);
    }
    for (int i = 0; i < instance->plugin->port_count; i++)
        free(instance->buffers[i]);
    g_free(instance->buffers);
    g_free(instance->settings);
    free(instance->copies);
    free(instance->dry);
    plugin_unref(instance->plugin);
}

static int tail(const Effect *effect)
{
    return SILENT_SECONDS * effect->rate;
}

// A plug-in is kept running for far longer than most of them ring.
static int64_t ring_frames(const Effect *effect)
{
    return effect->quiet_frames > effect->rate + effect->latency ? 0 : tail(effect);
}

// LV2 has no real-time way to make the plug-in itself forget.
static void hush(Effect *effect)
{
    Instance *instance = (Instance *)effect;
    if (instance->dry)
        delay_line_hush(instance->dry);
}

const EffectRow lv2_row = {
    EFFECT_BASICS(Instance),
    .ring_frames = ring_frames,
    .applies_mix = true,
    .keeps_tail = true,
};
