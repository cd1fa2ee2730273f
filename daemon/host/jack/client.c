#include "daemon/host/jack/client.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

enum {
    CLOCK_READING_MICROSECONDS = 50,
    // Whoever has the turn may be stuck on a frozen server.
    TURN_MICROSECONDS = 1000000,
    POLL_MICROSECONDS = 2000,
};

static void get_buffers(const PortSet *ports, int rate, jack_nframes_t frames, Buffers *buffers)
{
    buffers->format = ports->format;
    buffers->format.rate = rate;
    for (int i = 0; i < ports->format.inputs; i++)
        buffers->inputs[i] = jack_port_get_buffer(ports->inputs[i], frames);
    for (int i = 0; i < ports->format.outputs; i++)
        buffers->outputs[i] = jack_port_get_buffer(ports->outputs[i], frames);
}

static int process(jack_nframes_t frames, void *context) REALTIME
{
    JackClient *client = context;
    client->is_processing = true;
    // A scene follows clients in real time, so it cannot run ahead. No engine has the rate 0.
    int rate = client->pulse->is_freewheeling ? 0 : client->pulse->rate;
    Buffers sets[2];
    get_buffers(client->ports, rate, frames, &sets[0]);
    const PortSet *former = client->former;
    if (former)
        get_buffers(former, rate, frames, &sets[1]);

    jack_nframes_t first;
    jack_time_t start, next;
    float period;
    bool is_timed = jack_get_cycle_times(client->handle, &first, &start, &next, &period) == 0;
    playout_render(client->playout, sets, former ? 2 : 1, (int)frames,
                   is_timed ? (int64_t)start + client->clock_offset : 0);
    // Some versions of PipeWire answer jack_client_thread_id() with the caller's own thread.
    clockid_t clock;
    client->pulse->audio_clock = pthread_getcpuclockid(pthread_self(), &clock) ? NO_CLOCK : clock;
    client->pulse->period = (int)frames;
    client->pulse->cycles++;
    client->is_processing = false;
    return 0;
}

static int count_xrun(void *pulse)
{
    ((Pulse *)pulse)->xruns++;
    return 0;
}

static int note_rate(jack_nframes_t rate, void *pulse)
{
    ((Pulse *)pulse)->rate = (int)rate;
    return 0;
}

static void note_freewheel(int has_begun, void *pulse)
{
    ((Pulse *)pulse)->is_freewheeling = has_begun;
}

static void count_port(jack_port_id_t port, int is_new, void *pulse)
{
    (void)port;
    ((Pulse *)pulse)->new_ports += is_new != 0;
}

static void note_loss(jack_status_t code, const char *reason, void *pulse)
{
    (void)code;
    (void)reason;
    ((Pulse *)pulse)->is_lost = true;
}

static jack_latency_range_t delayed(jack_latency_range_t range, jack_nframes_t frames)
{
    return (jack_latency_range_t){range.min + frames, range.max + frames};
}

static void declare_latency(jack_latency_callback_mode_t mode, void *context)
{
    JackClient *client = context;
    pthread_mutex_lock(&client->ports_lock);
    const PortSet *ports = client->ports;
    bool is_capture = mode == JackCaptureLatency;
    // Any input may reach any output.
    jack_latency_range_t all = {0}, one;
    for (int i = 0; i < (is_capture ? ports->format.inputs : ports->format.outputs); i++) {
        jack_port_get_latency_range(is_capture ? ports->inputs[i] : ports->outputs[i], mode, &one);
        one = delayed(one, is_capture ? 0 : client->latencies[i]);
        all = (jack_latency_range_t){i ? MIN(all.min, one.min) : one.min, MAX(all.max, one.max)};
    }
    for (int i = 0; i < (is_capture ? ports->format.outputs : ports->format.inputs); i++) {
        one = delayed(all, is_capture ? client->latencies[i] : 0);
        jack_port_set_latency_range(is_capture ? ports->outputs[i] : ports->inputs[i], mode, &one);
    }
    pthread_mutex_unlock(&client->ports_lock);
}

static void ignore_message(const char *text)
{
    (void)text;
}

// As a JACK2 client opens, it listens in /dev/shm under its own name but not its server's. Two of
// one name would each get the other's server, so earfields take turns. Closing the result ends a
// turn.
static int await_turn(void)
{
    int64_t deadline = g_get_monotonic_time() + TURN_MICROSECONDS;
    int folder = open("/dev/shm", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK &&
           g_get_monotonic_time() < deadline)
        g_usleep(POLL_MICROSECONDS);
    return folder;
}

// JackUseExactName would make a clash look like a server that is still starting.
static jack_client_t *open_handle(const char *name, const char *server)
{
    jack_options_t options = JackNoStartServer | (server ? JackServerName : 0);
    jack_status_t status;
    int turn = await_turn();
    jack_client_t *handle = jack_client_open(name, options, &status, server);
    if (turn >= 0)
        close(turn);
    return handle;
}

ClientOpening client_open(JackClient *client, const char *name, const char *server, Pulse *pulse,
                          Playout *playout)
{
    jack_set_error_function(ignore_message);
    jack_set_info_function(ignore_message);
    *client = (JackClient){open_handle(name, server), pulse, playout,
                           .ports_lock = PTHREAD_MUTEX_INITIALIZER};
    if (!client->handle)
        return CLIENT_NO_SERVER;
    // JACK renames the newcomer. PipeWire lets it think that it has the name.
    g_autofree char *first_port = g_strconcat(name, ":out_1", NULL);
    if (strcmp(jack_get_client_name(client->handle), name) != 0 ||
        jack_port_by_name(client->handle, first_port)) {
        client_close(client);
        return CLIENT_NAME_TAKEN;
    }
    pulse->is_lost = pulse->is_freewheeling = false;
    pulse->audio_clock = NO_CLOCK;
    pulse->rate = (int)jack_get_sample_rate(client->handle);
    pulse->period = (int)jack_get_buffer_size(client->handle);
    jack_on_info_shutdown(client->handle, note_loss, pulse);
    return CLIENT_OPENED;
}

void client_close(JackClient *client)
{
    jack_client_close(client->handle);
    *client = (JackClient){0};
}

static jack_port_t *port_at(const PortSet *ports, int index)
{
    int outputs = ports->format.outputs;
    return index < outputs ? ports->outputs[index] : ports->inputs[index - outputs];
}

// `ports` may be NULL.
static jack_port_t *find_port(const PortSet *ports, const char *name)
{
    for (int i = 0; ports && i < ports->format.outputs + ports->format.inputs; i++)
        if (g_str_equal(jack_port_short_name(port_at(ports, i)), name))
            return port_at(ports, i);
    return NULL;
}

static bool register_ports(JackClient *client, jack_port_t **ports, int count, const char *prefix,
                           int direction, GError **error)
{
    for (int i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%s_%d", prefix, i + 1);
        ports[i] = find_port(client->ports, name);
        if (!ports[i])
            ports[i] =
                jack_port_register(client->handle, name, JACK_DEFAULT_AUDIO_TYPE, direction, 0);
        if (!ports[i])
            return refuse(error, "JACK has no room for the port %s; raise jackd's --port-max",
                          name);
    }
    return true;
}

bool client_set_ports(JackClient *client, const Scene *scene, GError **error)
{
    Format format = format_of_scene(scene, 0);
    PortSet *old = client->ports, *new = &client->sets[old == &client->sets[0]];
    if (old && format_has_same_ports(old->format, format))
        return true;
    client_drop_former_ports(client);
    new->format = format;
    FOR_EACH_PLAN (plan, scene)
        if (!register_ports(client, new->outputs + plan->first, plan->channels,
                            plan->first ? plan->section->name : "out", JackPortIsOutput, error))
            return false;
    if (!register_ports(client, new->inputs, scene->inputs, "in", JackPortIsInput, error))
        return false;
    pthread_mutex_lock(&client->ports_lock);
    client->former = old;
    client->ports = new;
    pthread_mutex_unlock(&client->ports_lock);
    return true;
}

void client_drop_former_ports(JackClient *client)
{
    const PortSet *former = atomic_exchange(&client->former, NULL);
    if (!former)
        return;
    const Pulse *pulse = client->pulse;
    for (int64_t cycles = pulse->cycles;
         client->is_processing && pulse->cycles == cycles && !pulse->is_lost;)
        g_usleep(POLL_MICROSECONDS);
    for (int i = 0; i < former->format.outputs + former->format.inputs; i++)
        if (!find_port(client->ports, jack_port_short_name(port_at(former, i))))
            jack_port_unregister(client->handle, port_at(former, i));
}

// After the first reading, any that was interrupted is dropped.
void client_compare_clocks(JackClient *client)
{
    int64_t before = g_get_monotonic_time(), offset = before - (int64_t)jack_get_time();
    if (!client->is_active || g_get_monotonic_time() < before + CLOCK_READING_MICROSECONDS)
        client->clock_offset = offset;
}

bool client_activate(JackClient *client)
{
    jack_client_t *handle = client->handle;
    client_compare_clocks(client);
    jack_set_process_callback(handle, process, client);
    jack_set_latency_callback(handle, declare_latency, client);
    jack_set_freewheel_callback(handle, note_freewheel, client->pulse);
    jack_set_xrun_callback(handle, count_xrun, client->pulse);
    jack_set_sample_rate_callback(handle, note_rate, client->pulse);
    jack_set_port_registration_callback(handle, count_port, client->pulse);
    client->is_active = jack_activate(handle) == 0;
    return client->is_active;
}

void client_set_latencies(JackClient *client, const Scene *scene, const atomic_int *latencies)
{
    bool has_changed = false;
    for (int channel = 0; channel < scene->channels; channel++) {
        int latency = latencies[scene_plan_of(scene, channel)->section->index];
        has_changed |= atomic_exchange(&client->latencies[channel], latency) != latency;
    }
    if (has_changed)
        jack_recompute_total_latencies(client->handle);
}
