#include "daemon/host/jack.h"

#include <jack/jack.h>
#include <pthread.h>
#include <time.h>

#include "daemon/host/connections.h"

// JACK's estimate of its own timing wavers. Following it only past this keeps timetags that are a
// second apart a second of frames apart.
static const double CLOCK_SLACK = 0.002, CLOCK_JUMP = 0.05;
enum { LOAD_MICROSECONDS = 500000 };

struct Jack {
    jack_client_t *client;
    Engine *engine;
    int rate, input_count, output_count;
    jack_port_t *inputs[INPUTS_MAX], *outputs[SPEAKERS_MAX];

    _Atomic int64_t epoch; // JACK's time, in microseconds, of the engine's frame 0
    _Atomic int64_t xruns;
    atomic_bool is_lost;

    int64_t steady_epoch, steadied_at;
    int64_t load_time, load_cpu;
    double load;
};

static int process(jack_nframes_t frames, void *context) REALTIME
{
    Jack *jack = context;
    const float *inputs[INPUTS_MAX];
    float *outputs[SPEAKERS_MAX];
    for (int i = 0; i < jack->input_count; i++)
        inputs[i] = jack_port_get_buffer(jack->inputs[i], frames);
    for (int i = 0; i < jack->output_count; i++)
        outputs[i] = jack_port_get_buffer(jack->outputs[i], frames);

    jack_nframes_t first;
    jack_time_t start, next;
    float period;
    if (jack_get_cycle_times(jack->client, &first, &start, &next, &period) == 0)
        jack->epoch =
            (int64_t)start - llround((double)engine_clock(jack->engine) * 1e6 / jack->rate);
    engine_render(jack->engine, inputs, outputs, (int)frames);
    return 0;
}

static int count_xrun(void *context)
{
    ((Jack *)context)->xruns++;
    return 0;
}

static void note_loss(jack_status_t code, const char *reason, void *context)
{
    (void)code;
    (void)reason;
    ((Jack *)context)->is_lost = true;
}

static void declare_latency(jack_latency_callback_mode_t mode, void *context)
{
    const Jack *jack = context;
    jack_nframes_t delay = engine_latency(jack->engine);
    bool is_capture = mode == JackCaptureLatency;
    for (int i = 0; i < (is_capture ? jack->output_count : jack->input_count); i++) {
        jack_latency_range_t range = {0};
        if (!is_capture || jack->input_count)
            jack_port_get_latency_range(is_capture ? jack->inputs[0] : jack->outputs[0], mode,
                                        &range);
        range = (jack_latency_range_t){range.min + delay, range.max + delay};
        jack_port_set_latency_range(is_capture ? jack->outputs[i] : jack->inputs[i], mode, &range);
    }
}

static void ignore_message(const char *text)
{
    (void)text;
}

Jack *jack_open(const char *client_name, const char *server, GError **error)
{
    jack_set_error_function(ignore_message);
    jack_set_info_function(ignore_message);
    jack_status_t status;
    jack_options_t options = JackNoStartServer | JackUseExactName | (server ? JackServerName : 0);
    jack_client_t *client = jack_client_open(client_name, options, &status, server);
    if (!client) {
        if (status & JackServerFailed)
            (void)refuse(error,
                         "no JACK server \"%s\" runs for this user; start one, as with "
                         "`jackd -d alsa`, or name another with --jack-server",
                         server ? server : "default");
        else
            (void)refuse(error,
                         "JACK refuses a client named \"%s\"; if one is running already, "
                         "give this one another --name",
                         client_name);
        return NULL;
    }
    Jack *jack = g_new0(Jack, 1);
    jack->client = client;
    jack->rate = (int)jack_get_sample_rate(client);
    return jack;
}

void jack_close(Jack *jack)
{
    jack_client_close(jack->client);
    g_free(jack);
}

int jack_rate(const Jack *jack)
{
    return jack->rate;
}

static bool register_ports(Jack *jack, jack_port_t **ports, int count, bool is_input,
                           GError **error)
{
    for (int i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%s_%d", is_input ? "in" : "out", i + 1);
        ports[i] = jack_port_register(jack->client, name, JACK_DEFAULT_AUDIO_TYPE,
                                      is_input ? JackPortIsInput : JackPortIsOutput, 0);
        if (!ports[i])
            return refuse(error, "JACK has no room for the port %s; raise jackd's --port-max",
                          name);
    }
    return true;
}

bool jack_play(Jack *jack, Engine *engine, const Scene *scene, GError **error)
{
    jack->engine = engine;
    jack->input_count = scene->inputs;
    jack->output_count = scene->channels;
    if (!register_ports(jack, jack->outputs, jack->output_count, false, error) ||
        !register_ports(jack, jack->inputs, jack->input_count, true, error))
        return false;
    jack->epoch =
        (int64_t)jack_get_time() - llround((double)engine_clock(engine) * 1e6 / jack->rate);
    jack_set_process_callback(jack->client, process, jack);
    jack_set_xrun_callback(jack->client, count_xrun, jack);
    jack_set_latency_callback(jack->client, declare_latency, jack);
    jack_on_info_shutdown(jack->client, note_loss, jack);
    if (jack_activate(jack->client))
        return refuse(error, "JACK will not start the client; see jackd's own log");
    connections_make(jack->client, jack->outputs, scene);
    return true;
}

bool jack_is_lost(const Jack *jack)
{
    return jack->is_lost;
}

// The audio thread's own CPU clock is read from here, which costs that thread nothing.
static void measure_load(Jack *jack)
{
    int64_t now = g_get_monotonic_time();
    clockid_t clock;
    struct timespec spent;
    if (now < jack->load_time + LOAD_MICROSECONDS ||
        pthread_getcpuclockid(jack_client_thread_id(jack->client), &clock) ||
        clock_gettime(clock, &spent))
        return;
    int64_t cpu = spent.tv_sec * G_USEC_PER_SEC + spent.tv_nsec / 1000;
    if (jack->load_time)
        jack->load = (double)(cpu - jack->load_cpu) / (double)(now - jack->load_time);
    jack->load_time = now;
    jack->load_cpu = cpu;
}

void jack_status(Jack *jack, HostStatus *status)
{
    measure_load(jack);
    status->load = jack->load;
    status->xruns = jack->xruns;
    status->period = (int)jack_get_buffer_size(jack->client);
}

Frame jack_frame_after(Jack *jack, double seconds)
{
    int64_t now = (int64_t)jack_get_time(), error = jack->epoch - jack->steady_epoch;
    int64_t slew = (now - jack->steadied_at) / 1000;
    if (ABS(error) > CLOCK_JUMP * 1e6)
        jack->steady_epoch += error;
    else if (ABS(error) > CLOCK_SLACK * 1e6)
        jack->steady_epoch += CLAMP(error, -slew, slew);
    jack->steadied_at = now;
    return llround(((double)(now - jack->steady_epoch) / 1e6 + seconds) * jack->rate);
}
