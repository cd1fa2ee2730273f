#include "daemon/host/live/server.h"

#include "daemon/base/log.h"
#include "daemon/host/files/disk.h"
#include "daemon/scene/adm.h"

enum { HEALTH_MICROSECONDS = 250000, READING_MICROSECONDS = 10, READING_TRIES = 4 };

static const char *const SILENCES[JACK_PHASES] = {
    [JACK_ABSENT] = "there is no JACK",
    [JACK_FROZEN] = "JACK has stopped asking for audio",
    [JACK_FREEWHEELING] = "JACK is freewheeling",
};

static void send_message(void *context, const Peer *to, int count, const Message *message,
                         Frame when G_GNUC_UNUSED)
{
    network_send(((Server *)context)->network, to, count, message);
}

static void log_text(void *context G_GNUC_UNUSED, const char *text, bool is_fault)
{
    log_limited(is_fault ? LOG_SOUND_FILE : LOG_NOTICE, "%s", text);
}

static void log_refusal(void *context, const Peer *from, const char *address, const char *text)
{
    const Server *server = context;
    char sender[PATH_MAX];
    if (from->type == PEER_SCORE && server->is_restoring)
        g_snprintf(sender, sizeof sender, "%s:%u", server->state_path, from->number);
    else
        network_describe(from, sender, sizeof sender);
    log_limited(LOG_REFUSAL, "%s: %s%s%s", sender, address, *address ? ": " : "", text);
}

static void wait_for_engine(void *context, Engine *engine)
{
    Server *server = context;
    // An engine that has yet to play has all its commands on its first frame.
    if (engine != server->playout.deck.engine)
        return engine_settle(engine, engine_clock(engine));
    server_follow_jack(server);
    g_usleep(WAIT_MICROSECONDS);
}

// In a relay the audio thread renders the old engine throughout, unless JACK goes meanwhile.
static void settle_engine(void *context, Engine *engine, Frame frame)
{
    Server *server = context;
    const Queue *commands = engine_commands(engine);
    while (playout_is_lent(&server->playout) && queue_room(commands) < commands->capacity)
        wait_for_engine(server, engine);
    if (!playout_is_lent(&server->playout))
        engine_settle(engine, frame);
}

static bool plays_old_engine(void *context)
{
    return ((Server *)context)->playout.relay;
}

// NULL while it is heard.
static const char *outage_of(const Server *server)
{
    JackPhase phase = MAX(server->jack_status.phase, JACK_ABSENT);
    if (playout_is_lent(&server->playout))
        return NULL;
    return SILENCES[phase] ? SILENCES[phase] : "JACK is not yet playing it";
}

static void fill_status(void *context, HostStatus *status)
{
    Server *server = context;
    const JackStatus *jack = &server->jack_status;
    const char *outage = outage_of(server);
    *status = (HostStatus){MIN(server->playout.governor.load, 1),
                           jack->xruns,
                           (int64_t)network_dropped(server->network),
                           outage ? 0 : jack->period,
                           outage,
                           jack->patch.is_connected,
                           server->playout.tap.is_on};
}

static void add_faults(void *context, GPtrArray *faults)
{
    const Server *server = context;
    const PatchStatus *patch = &server->jack_status.patch;
    if (outage_of(server))
        g_ptr_array_add(faults, g_strdup(outage_of(server)));
    else if (patch->missing)
        g_ptr_array_add(faults,
                        g_strdup_printf(patch->missing > 1 ? "%s (and %d more like it)" : "%s",
                                        patch->first_missing, patch->missing - 1));
    disk_add_faults(faults);
}

static void set_reply_port(void *context, const Peer *peer, int port)
{
    network_set_reply_port(((Server *)context)->network, peer, port);
}

static bool set_listening(void *context, const Peer *peer, const char *output, bool is_on,
                          GError **error)
{
    return broadcast_set(&((Server *)context)->broadcast, peer, output, is_on, error);
}

static bool is_connected(void *context, const Peer *peer)
{
    return network_is_connected(((Server *)context)->network, peer);
}

static void record(void *context, const Message *message, bool is_reading)
{
    Server *server = context;
    if (server->state_file && !is_reading)
        state_file_note(server->state_file, message->address);
    if (server->recorder)
        recorder_add(server->recorder, timeline_seconds(control_timeline(server->control)),
                     message);
}

Host server_host(Server *server)
{
    return (Host){server,
                  send_message,
                  log_text,
                  log_refusal,
                  wait_for_engine,
                  fill_status,
                  set_reply_port,
                  set_listening,
                  is_connected,
                  record,
                  .add_faults = add_faults,
                  .settle = settle_engine,
                  .plays_old_engine = plays_old_engine};
}

void server_load_engine(Server *server, bool is_from_the_top)
{
    const Timeline *timeline = control_timeline(server->control);
    const Scene *scene = control_scene(server->control);
    Playout *playout = &server->playout;
    Engine *engine = control_engine(server->control);
    engine_settle(engine, timeline->now); // however large the scene, it all starts on one frame
    Deck deck = {engine, format_of_scene(scene, timeline->rate)};
    server->announced = JACK_UNTRIED;
    playout->tape =
        server->recorder ? recorder_tape(server->recorder, timeline->rate, scene->inputs) : NULL;
    if (playout_is_lent(playout))
        return playout_begin_relay(playout, deck);
    playout_load(playout, deck, is_from_the_top);
    playout->tape_origin = timeline_frames(timeline, timeline_seconds(timeline)) - timeline->now;
}

bool server_listen_for_adm(Server *server, const Scene *scene, GError **error)
{
    return network_listen_for_adm(server->network, scene_adm_listen(scene),
                                  scene_word(scene, KEY_ALLOW),
                                  (int)scene_number(scene, KEY_ADM_REPLY_PORT), error);
}

void server_announce(Server *server)
{
    const char *address = network_address(server->network);
    g_autofree char *path = g_strconcat(server->is_stand_in ? "the last good version of " : "",
                                        control_scene(server->control)->path, NULL);
    JackPhase phase = server->jack_status.phase;
    server->announced = playout_is_lent(&server->playout) ? JACK_RUNNING
                        : SILENCES[phase]                 ? phase
                                                          : JACK_ABSENT;
    g_free(server->announcement);
    server->announcement = server->announced == JACK_RUNNING
                               ? g_strdup_printf("playing %s at %d Hz; OSC at %s", path,
                                                 server->playout.deck.format.rate, address)
                               : g_strdup_printf("%s, so %s goes on unheard; OSC at %s",
                                                 outage_of(server), path, address);
    log_line("%s", server->announcement);
    server->health_due_at = 0;
    server_report_health(server);
}

void server_report_health(Server *server)
{
    int64_t now = g_get_monotonic_time();
    if (now < server->health_due_at)
        return;
    server->health_due_at = now + HEALTH_MICROSECONDS;
    const char *health = control_check_health(server->control), *outage = outage_of(server);
    bool is_said = g_str_equal(health, outage ? outage : HEALTH_OK);
    g_autofree char *status =
        g_strconcat(server->announcement, is_said ? NULL : "; unwell: ", health, NULL);
    manager_note_status(&server->manager, status);
    bool was_shedding = server->is_shedding;
    server->is_shedding = engine_voice_counts(server->playout.deck.engine).shed;
    if (server->is_shedding && !was_shedding)
        log_limited(LOG_OVERLOAD,
                    "the processor cannot mix every voice, so the least important are "
                    "virtual; /status/shed counts them");
}

void server_follow_jack(Server *server)
{
    Playout *playout = &server->playout;
    JackStatus status = server->jack_status = jack_status(server->jack);
    bool has_ports = format_has_same_ports(status.ports, playout->deck.format);
    bool can_play = status.phase == JACK_RUNNING && status.rate == playout->deck.format.rate &&
                    (has_ports || playout->relay);
    if (can_play && has_ports)
        playout_allow_crossfade(playout);
    if (can_play && !playout_is_lent(playout) && !server->engine_change)
        playout_lend(playout);
    else if (!can_play && playout_is_lent(playout))
        playout_take_back(playout);
    if (playout_is_lent(playout))
        playout_watch_load(playout, status.audio_clock);
    else
        playout_keep_time(playout);
    if (playout_is_lent(playout))
        jack_set_latencies(server->jack, playout->deck.engine);
    bool is_settled = playout_is_lent(playout) || SILENCES[status.phase];
    if (is_settled && status.phase != server->announced)
        server_announce(server);
}

// A reading that the scheduler has cut in two is taken again.
ClockReading server_read_clocks(Server *server)
{
    for (int tries = 1;; tries++) {
        int64_t wall = g_get_real_time();
        double frame = playout_frame_now(&server->playout);
        if (g_get_real_time() > wall + READING_MICROSECONDS && tries < READING_TRIES)
            continue;
        control_follow_wall_clock(server->control, frame, (double)wall / G_USEC_PER_SEC);
        return (ClockReading){timetag_from_unix(wall), frame};
    }
}

void server_tell(Server *server, const Message *message)
{
    control_submit(server->control, message, 1, 0, &(Peer){.type = PEER_SERVER});
}
