#include "daemon/host/live/lifetime.h"

#include <malloc.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/host/jack/locking.h"
#include "daemon/host/live/edits.h"
#include "daemon/host/live/packets.h"
#include "daemon/scene/adm.h"
#include "protocol/text/paths.h"

enum { RATE_WITHOUT_JACK = 48000, LARGE_BLOCK_BYTES = 128 << 10 };
enum { JACK_MICROSECONDS = 3000000, LOADS_MICROSECONDS = 10000000 };
static const double FADE_OUT_SECONDS = 0.1;

// The audio thread cannot wake anyone, so its events are looked for this often.
static const int POLL_MILLISECONDS[] = {
    [CONTROL_IDLE] = 4, [CONTROL_WAITS] = 1, [CONTROL_IS_BEHIND] = 0};

static const Message RELOAD = {"/server/reload"};

static const char *listen_of(const Server *server, const Scene *scene)
{
    return server->listen ? server->listen : scene_word(scene, KEY_LISTEN);
}

static bool may_listen(const Server *server, const Scene *scene)
{
    const char *allow = scene_word(scene, KEY_ALLOW), *adm = scene_adm_listen(scene);
    return network_check(listen_of(server, scene), allow, NULL) &&
           (!adm || network_check(adm, allow, NULL));
}

static bool open_network(Server *server, const Scene *scene, GError **error)
{
    g_autofree int *fds = NULL;
    int count = manager_take_sockets(&fds);
    server->sockets_at = server->listen || count ? NULL : g_strdup(listen_of(server, scene));
    server->network =
        network_open(listen_of(server, scene), scene_word(scene, KEY_ALLOW), fds, count, error);
    return server->network && server_listen_for_adm(server, scene, error);
}

// Waits a little, while JACK is in that phase.
static bool await_jack(Server *server, JackPhase passing, GError **error)
{
    int64_t deadline = g_get_monotonic_time() + JACK_MICROSECONDS;
    while ((server->jack_status = jack_status(server->jack)).phase == passing &&
           jack_check(server->jack, NULL) && g_get_monotonic_time() < deadline)
        g_usleep(1000);
    return jack_check(server->jack, error);
}

static bool meet_jack(Server *server, GError **error)
{
    server->jack = jack_start(server->client_name ? server->client_name : "earfield",
                              server->jack_server, &server->playout, error);
    return server->jack && await_jack(server, JACK_UNTRIED, error);
}

static bool open_control(Server *server, const Scene *scene, GError **error)
{
    int rate = server->jack_status.rate ? server->jack_status.rate : RATE_WITHOUT_JACK;
    ControlOptions options = {rate, 0, g_random_int(), true, server_host(server)};
    options.host.begin_edit = edits_begin;
    options.host.end_edit = edits_end;
    server->control = control_new(scene_ref(scene), &options, error);
    return server->control;
}

static bool open_files(Server *server, Score *state, GError **error)
{
    if (server->state_path && server->record_path &&
        paths_are_same(server->state_path, server->record_path))
        return refuse(error, "%s cannot be both the state and the recording", server->record_path);
    if (server->state_path &&
        !(server->state_file = state_file_open(server->state_path, state, error)))
        return false;
    return !server->record_path ||
           (server->recorder = recorder_open(server->record_path, RECORDING_PART_BYTES, error));
}

// The scene's own first draws were made before the seed could be told, so they are made again.
static void begin_recording(Server *server)
{
    recorder_note_rate(server->recorder, control_timeline(server->control)->rate);
    server_tell(server, &MESSAGE("/server/seed", INTEGER_ATOM(g_random_int_range(0, INT32_MAX))));
    server_tell(server, &(Message){.address = "/server/reset"});
}

// Time stands still, so that whatever has to be loaded starts on the first frame.
static void finish_tasks(Server *server)
{
    int64_t deadline = g_get_monotonic_time() + LOADS_MICROSECONDS;
    for (;;) {
        engine_settle(control_engine(server->control), 0);
        if (control_service(server->control, 0))
            continue;
        if (!control_is_reloading(server->control) &&
            (!control_has_tasks(server->control) || g_get_monotonic_time() > deadline))
            return;
        g_usleep(WAIT_MICROSECONDS);
    }
}

static void add_missing_sounds(const Scene *scene, const Message *message, GPtrArray *names)
{
    Request request;
    const Setting *setting =
        scene_parse_request(scene, &request, message, NULL) ? request.setting : NULL;
    if (setting && KEYS[setting->key].refers == KIND_SOUND && setting->words && setting->count &&
        !scene_find(scene, KIND_SOUND, setting->words[0]))
        g_ptr_array_add(names, g_strdup(setting->words[0]));
    request_clear(&request);
}

// A file may have left the sounds folder while the server was down, or its disk may come late.
static void await_missing_sounds(Server *server, Score *state)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < state->lines->len; i++) {
        // Splitting a line cuts it up.
        g_autofree char *text = g_strdup(g_array_index(state->lines, ScoreLine, i).text);
        Message message;
        if (score_split_message(text, state->atoms, &message, NULL))
            add_missing_sounds(control_scene(server->control), &message, names);
    }
    if (!names->len)
        return;
    control_await_sounds(server->control, names);
    finish_tasks(server);
}

static void restore(Server *server, Score *state)
{
    await_missing_sounds(server, state);
    server->is_restoring = true;
    for (guint i = 0; i < state->lines->len; i++) {
        ScoreLine *line = &g_array_index(state->lines, ScoreLine, i);
        Frame when = timeline_frames(control_timeline(server->control), line->seconds);
        Peer peer = {PEER_SCORE, line->number};
        Message message;
        g_autoptr(GError) error = NULL;
        if (score_parse(state, line, &message, &error))
            control_submit(server->control, &message, 1, when, &peer);
        else
            control_refuse(server->control, &peer, "", error->message);
    }
    server->is_restoring = false;
    log_line("restored %s", server->state_path);
}

static bool begin_playing(Server *server, Score *state, GError **error)
{
    if (server->recorder)
        begin_recording(server);
    if (state->lines)
        restore(server, state);
    if (server->is_stand_in)
        server_tell(server, &RELOAD);
    finish_tasks(server);
    control_begin(server->control);
    finish_tasks(server);

    jack_set_latencies(server->jack, control_engine(server->control));
    jack_wire(server->jack, control_scene(server->control));
    if (!await_jack(server, JACK_OPEN, error))
        return false;
    server_load_engine(server, !state->lines);
    server_follow_jack(server);
    if (server->announced == JACK_UNTRIED)
        server_announce(server);
    manager_tell_ready();
    return true;
}

// The files come last: a second server, started by mistake, must leave the first one's alone.
bool server_start(Server *server, const char *path, Scene *scene, GError **error)
{
    // Left alone, glibc raises this as blocks are freed, and each engine that is replaced then
    // stays behind in the arena of whichever thread built it.
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
    manager_init(&server->manager);
    packet_init(&server->packet);
    g_autoptr(Scene) present = scene;
    g_autoptr(Scene) saved = server->state_path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                 ? state_file_scene(server->state_path, path, present)
                                 : NULL;
    if (saved && present && (scene_is_blank(present) || !may_listen(server, present)))
        g_clear_pointer(&present, scene_free);
    if (!present && !saved)
        return false;
    lock_memory();
    if (!open_network(server, present ? present : saved, error) || !meet_jack(server, error))
        return false;
    server->is_stand_in = saved && open_control(server, saved, present ? NULL : error);
    if (!server->is_stand_in && !(present && open_control(server, present, error)))
        return false;
    Score state = {0};
    bool has_begun = open_files(server, &state, error) && begin_playing(server, &state, error);
    if (state.lines)
        score_close(&state);
    return has_begun;
}

// Without JACK there is nothing that a restart would mend. With one that is frozen there may be: a
// call into it can hang for good.
static void keep_manager_informed(Server *server)
{
    Frame clock = engine_clock(server->playout.deck.engine);
    if (clock != server->last_clock && server->jack_status.phase != JACK_FROZEN)
        manager_note_progress(&server->manager);
    server->last_clock = clock;
    manager_note_reloading(&server->manager, control_is_reloading(server->control));
}

bool server_take_turn(Server *server, bool wants_reload, GError **error)
{
    Control *control = server->control;
    server_follow_jack(server);
    server_read_clocks(server);
    control_set_period(control, MAX(server->jack_status.period, 1), server->recorder);
    control_service(control, engine_clock(server->playout.deck.engine));
    if (!jack_check(server->jack, error) || !edits_service(server, error))
        return false;
    if (wants_reload)
        server_tell(server, &RELOAD);
    if (server->state_file)
        state_file_service(server->state_file, control);
    if (server->recorder)
        recorder_service(server->recorder);
    broadcast_service(&server->broadcast, &server->playout, control_scene(control),
                      server->network);
    keep_manager_informed(server);
    server_report_health(server);
    network_poll(server->network, POLL_MILLISECONDS[control_load(control)], packets_handle, server);
    return true;
}

// The fade is outside the engine, so the state knows nothing of it.
void server_stop(Server *server)
{
    Control *control = server->control;
    const Timeline *timeline = control_timeline(control);
    manager_tell_stopping();
    while (!playout_fade_out(&server->playout, FADE_OUT_SECONDS))
        g_usleep(WAIT_MICROSECONDS);
    control_cancel_reloads(control);
    // This last line makes a render last as long as the performance did.
    if (server->recorder)
        recorder_add(server->recorder, timeline_seconds(timeline),
                     &MESSAGE("/server/sync", TEXT_ATOM("end")));
    control_set_period(control, 0, false);
    while (server->state_file) {
        Frame now = MAX(timeline->now, engine_clock(server->playout.deck.engine));
        engine_settle(server->playout.deck.engine, now);
        control_service(control, now);
        if (state_file_save_last(server->state_file, control))
            break;
    }
}

void server_close(Server *server, int status)
{
    playout_take_back(&server->playout);
    g_clear_pointer(&server->state_file, state_file_close);
    g_clear_pointer(&server->recorder, recorder_close);
    if (server->jack && !jack_stop(server->jack)) {
        log_line("JACK does not answer; leaving without closing the client");
        log_finish();
        _exit(status);
    }
    g_clear_pointer(&server->control, control_free);
    broadcast_clear(&server->broadcast);
    tap_clear(&server->playout.tap);
    network_close(server->network);
    network_close(server->next_network);
    g_free(server->sockets_at);
    g_free(server->announcement);
    manager_clear(&server->manager);
    packet_clear(&server->packet);
}
