#include "daemon/host/jack/jack.h"

#include <pthread.h>
#include <string.h>

#include "daemon/base/job.h"
#include "daemon/base/log.h"

enum {
    TICK_MICROSECONDS = 100000,
    // Closing at once kills a jackd that is on its way out, with SIGPIPE.
    PARTING_MICROSECONDS = 300000,
    // A server takes a moment to notice that this client's last life has ended.
    CLASH_MICROSECONDS = 1500000,
    FROZEN_MICROSECONDS = 1000000,
    // After this long a stall, the server may be running and have dropped this client.
    GIVE_UP_MICROSECONDS = 10000000,
    // libjack waits for its server without a limit, and can deadlock as it cancels its threads.
    HUNG_MICROSECONDS = 15000000,
    // A jackd that has lost its card lives on, and takes 5 s to turn each client away.
    SLOW_REFUSAL_MICROSECONDS = 4000000,
    STOP_MICROSECONDS = 2000000,
};

struct Jack {
    char *name, *server;
    Playout *playout;
    Pulse pulse;
    Job keeper;
    _Atomic int64_t busy_since; // when the thread last began to talk to the server; 0 at rest
    atomic_int latencies[OUTPUTS_MAX];
    atomic_bool has_news, is_stopping;
    GMutex rest_lock; // guards no data, since ThreadSanitizer cannot see GLib's locks
    GCond rest_end;

    // The thread's own.
    JackClient client;
    Patchbay patchbay;
    Scene *scene;
    int64_t clash_began;
    bool has_run;

    pthread_mutex_t lock; // for the rest; never held while talking to the server
    Scene *next_scene;
    JackPhase phase;
    Format ports;
    PatchStatus patch;
    int64_t cycles, cycled_at;
    GError *refusal;
};

static void set_phase(Jack *jack, JackPhase phase)
{
    pthread_mutex_lock(&jack->lock);
    if (phase == JACK_RUNNING && jack->phase != JACK_RUNNING)
        jack->cycled_at = g_get_monotonic_time();
    jack->phase = phase;
    jack->ports = jack->client.ports ? jack->client.ports->format : (Format){0};
    pthread_mutex_unlock(&jack->lock);
}

// With the lock held.
static bool has_been_still_for(Jack *jack, int64_t microseconds)
{
    int64_t now = g_get_monotonic_time(), cycles = jack->pulse.cycles;
    if (cycles != jack->cycles)
        jack->cycled_at = now;
    jack->cycles = cycles;
    int64_t period = (int64_t)jack->pulse.period * G_USEC_PER_SEC / MAX(jack->pulse.rate, 1);
    return jack->phase == JACK_RUNNING && now > jack->cycled_at + microseconds + 2 * period;
}

// A refusal at the start ends the server, as someone is there to mend it. A later one may pass.
static void note_refusal(Jack *jack, const GError *error)
{
    if (jack->has_run)
        return (void)log_limited(LOG_JACK, "%s", error->message);
    pthread_mutex_lock(&jack->lock);
    if (!jack->refusal)
        jack->refusal = g_error_copy(error);
    pthread_mutex_unlock(&jack->lock);
}

static void note_absence(Jack *jack)
{
    const char *server = jack->server ? jack->server : g_getenv("JACK_DEFAULT_SERVER");
    if (!jack->has_run)
        log_limited(
            LOG_JACK,
            "waiting for the JACK server \"%s\"; start it as this user (`jackd -d alsa`), or name "
            "another with --jack-server, or on PipeWire run earfield under `pw-jack`",
            server ? server : "default");
    set_phase(jack, JACK_ABSENT);
}

static void note_clash(Jack *jack)
{
    int64_t now = g_get_monotonic_time();
    jack->clash_began = jack->clash_began ? jack->clash_began : now;
    if (now < jack->clash_began + CLASH_MICROSECONDS)
        return;
    g_autoptr(GError) error = NULL;
    (void)refuse(
        &error,
        "JACK has a client named \"%s\" already; stop that, or give this one another --name",
        jack->name);
    note_refusal(jack, error);
}

static void open_client(Jack *jack)
{
    ClientOpening opening =
        client_open(&jack->client, jack->name, jack->server, &jack->pulse, jack->playout);
    if (opening == CLIENT_NAME_TAKEN)
        return note_clash(jack);
    jack->clash_began = 0;
    if (opening == CLIENT_NO_SERVER &&
        g_get_monotonic_time() > jack->busy_since + SLOW_REFUSAL_MICROSECONDS)
        return set_phase(jack, JACK_FROZEN);
    if (opening == CLIENT_NO_SERVER)
        return note_absence(jack);
    set_phase(jack, JACK_OPEN);
}

static void close_client(Jack *jack, JackPhase phase)
{
    if (jack->pulse.is_lost)
        g_usleep(PARTING_MICROSECONDS);
    client_close(&jack->client);
    patchbay_await_all(&jack->patchbay);
    set_phase(jack, phase);
}

static void fit_client_to_scene(Jack *jack)
{
    JackClient *client = &jack->client;
    g_autoptr(GError) error = NULL;
    bool was_active = client->is_active;
    if (client_set_ports(client, jack->scene, &error) && (was_active || client_activate(client))) {
        if (!jack->playout->relay)
            client_drop_former_ports(client);
        if (!was_active)
            log_forget(LOG_JACK);
        jack->has_run = true;
        return;
    }
    if (error && !jack->pulse.is_lost)
        note_refusal(jack, error);
    else
        log_limited(LOG_JACK, "JACK will not start the client; trying again. See jackd's own log");
    close_client(jack, JACK_ABSENT);
}

static void take_scene(Jack *jack)
{
    pthread_mutex_lock(&jack->lock);
    Scene *next_scene = g_steal_pointer(&jack->next_scene);
    pthread_mutex_unlock(&jack->lock);
    if (!next_scene)
        return;
    g_clear_pointer(&jack->scene, scene_free);
    jack->scene = next_scene;
}

static bool has_lost_server(Jack *jack)
{
    pthread_mutex_lock(&jack->lock);
    bool is_still = has_been_still_for(jack, GIVE_UP_MICROSECONDS);
    pthread_mutex_unlock(&jack->lock);
    return jack->pulse.is_lost || is_still;
}

static void tick(Jack *jack)
{
    JackClient *client = &jack->client;
    if (client->handle && has_lost_server(jack)) {
        // Closing waits for a frozen server to thaw, and nothing must play in that last moment.
        set_phase(jack, JACK_FROZEN);
        close_client(jack, JACK_ABSENT);
    }
    take_scene(jack);
    if (!client->handle)
        open_client(jack);
    if (client->handle && jack->scene)
        fit_client_to_scene(jack);
    if (!client->is_active)
        return;
    client_set_latencies(client, jack->scene, jack->latencies);
    patchbay_tend(&jack->patchbay, client, jack->scene);
    client_compare_clocks(client);
    PatchStatus patch = patchbay_status(&jack->patchbay, client, jack->scene);
    pthread_mutex_lock(&jack->lock);
    jack->patch = patch;
    pthread_mutex_unlock(&jack->lock);
    set_phase(jack, JACK_RUNNING);
}

static void rest(Jack *jack)
{
    int64_t until = g_get_monotonic_time() + TICK_MICROSECONDS;
    g_mutex_lock(&jack->rest_lock);
    if (!jack->has_news)
        g_cond_wait_until(&jack->rest_end, &jack->rest_lock, until);
    jack->has_news = false;
    g_mutex_unlock(&jack->rest_lock);
}

static void wake(Jack *jack)
{
    g_mutex_lock(&jack->rest_lock);
    jack->has_news = true;
    g_cond_signal(&jack->rest_end);
    g_mutex_unlock(&jack->rest_lock);
}

static void keep_client(void *data)
{
    Jack *jack = data;
    while (!jack->is_stopping) {
        jack->busy_since = g_get_monotonic_time();
        tick(jack);
        jack->busy_since = 0;
        rest(jack);
    }
    if (jack->client.handle)
        close_client(jack, JACK_ABSENT);
}

static void free_jack(Jack *jack)
{
    g_clear_pointer(&jack->scene, scene_free);
    g_clear_pointer(&jack->next_scene, scene_free);
    patchbay_clear(&jack->patchbay);
    g_clear_error(&jack->refusal);
    g_free(jack->name);
    g_free(jack->server);
    g_mutex_clear(&jack->rest_lock);
    g_cond_clear(&jack->rest_end);
    g_free(jack);
}

Jack *jack_start(const char *client_name, const char *server, Playout *playout, GError **error)
{
    // The size counts the NUL, and JACK2 takes one byte less than it says.
    int longest = jack_client_name_size() - 2;
    if (!*client_name || (int)strlen(client_name) > longest || strchr(client_name, ':'))
        return refuse_null(error, "a JACK client's --name has 1 to %d bytes, and no ':'", longest);
    Jack *jack = g_new(Jack, 1);
    *jack =
        (Jack){g_strdup(client_name), g_strdup(server), playout, .lock = PTHREAD_MUTEX_INITIALIZER};
    patchbay_init(&jack->patchbay);
    int failure = job_start_thread(&jack->keeper, "jack", keep_client, jack);
    if (!failure)
        return jack;
    (void)refuse(error, "cannot start a thread for JACK: %s", g_strerror(failure));
    free_jack(jack);
    return NULL;
}

bool jack_stop(Jack *jack)
{
    jack->is_stopping = true;
    wake(jack);
    if (!job_join_within(&jack->keeper, STOP_MICROSECONDS))
        return false;
    free_jack(jack);
    return true;
}

void jack_set_latencies(Jack *jack, const Engine *engine)
{
    for (int output = 0; output < engine_output_count(engine); output++)
        jack->latencies[output] = engine_latency(engine, output);
}

void jack_wire(Jack *jack, const Scene *scene)
{
    pthread_mutex_lock(&jack->lock);
    g_clear_pointer(&jack->next_scene, scene_free);
    jack->next_scene = scene_ref(scene);
    pthread_mutex_unlock(&jack->lock);
    wake(jack);
}

JackStatus jack_status(Jack *jack)
{
    const Pulse *pulse = &jack->pulse;
    pthread_mutex_lock(&jack->lock);
    JackStatus status = {jack->phase, pulse->rate,        pulse->period, pulse->xruns,
                         jack->ports, pulse->audio_clock, jack->patch};
    int64_t busy_since = jack->busy_since;
    bool is_hung = busy_since && g_get_monotonic_time() > busy_since + HUNG_MICROSECONDS;
    if (pulse->is_lost && !is_hung)
        status.phase = JACK_ABSENT;
    else if (is_hung || has_been_still_for(jack, FROZEN_MICROSECONDS))
        status.phase = JACK_FROZEN;
    else if (status.phase == JACK_RUNNING && pulse->is_freewheeling)
        status.phase = JACK_FREEWHEELING;
    pthread_mutex_unlock(&jack->lock);
    return status;
}

bool jack_check(Jack *jack, GError **error)
{
    pthread_mutex_lock(&jack->lock);
    bool is_fine = !jack->refusal || refuse(error, "%s", jack->refusal->message);
    pthread_mutex_unlock(&jack->lock);
    return is_fine;
}
