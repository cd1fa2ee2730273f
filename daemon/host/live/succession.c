// Putting a Control to work from a saved state, and taking the state from one that is to go.

#include "daemon/host/live/server.h"

enum { LOADS_MICROSECONDS = 10000000 };

static void replay(Server *server, Score *score, int rate)
{
    for (guint i = 0; i < score->lines->len; i++) {
        ScoreLine *line = &g_array_index(score->lines, ScoreLine, i);
        Peer peer = {PEER_SCORE, line->number};
        Message message;
        g_autoptr(GError) error = NULL;
        if (score_parse(score, line, &message, &error))
            control_submit(server->control, &message, 1, llround(line->seconds * rate), &peer);
        else
            control_refuse(server->control, &peer, "", error->message);
    }
}

// However large the scene, and whatever it has to load, it all starts on the first frame.
static void settle_first_frame(Server *server)
{
    Engine *engine = control_engine(server->control);
    int64_t deadline = g_get_monotonic_time() + LOADS_MICROSECONDS;
    for (;;) {
        engine_settle(engine, 0);
        if (control_service(server->control, 0))
            continue;
        if (!control_has_loads(server->control) || g_get_monotonic_time() > deadline)
            return;
        g_usleep(WAIT_MICROSECONDS);
    }
}

// The scene's own first draws were made before the seed could be told, so they are made again.
static void open_recording(Server *server, int rate)
{
    recorder_note_rate(server->recorder, rate);
    server_tell(server, &MESSAGE("/server/seed", INTEGER_ATOM(g_random_int_range(0, INT32_MAX))));
    server_tell(server, &(Message){.address = "/server/reset"});
}

void server_install(Server *server, Control *control, int rate, const Saved *saved)
{
    Score *score = saved->score;
    server->began = server_seconds_at(server, server->now);
    server->control = control;
    server->now = 0;
    if (server->recorder)
        open_recording(server, rate);
    server->score = saved->name;
    if (score->lines)
        replay(server, score, rate);
    if (saved->scene)
        control_prefer_edits(control, saved->scene);
    control_begin(control);
    settle_first_frame(server);
    server->score = NULL;

    const Scene *scene = control_scene(control);
    Engine *engine = control_engine(control);
    jack_wire(server->jack, scene, engine_latency(engine));
    server_await_jack(server, JACK_OPEN);
    playout_load(&server->playout, engine, (Format){rate, scene->inputs, scene->channels},
                 !score->lines);
    server->playout.tape =
        server->recorder ? recorder_tape(server->recorder, rate, scene->inputs) : NULL;
    server->playout.tape_origin = llround(server->began * rate);
    server->announced = JACK_UNTRIED;
}

typedef struct {
    GString *text;
    bool is_whole;
} Gathering;

static void gather(void *context, const char *lines, bool is_last)
{
    Gathering *gathering = context;
    g_string_append(gathering->text, lines);
    gathering->is_whole = is_last;
}

static void take_both_turns(Server *server)
{
    Engine *engine = server->playout.engine;
    playout_keep_time(&server->playout);
    engine_settle(engine, engine_clock(engine));
    server_service(server);
    g_usleep(WAIT_MICROSECONDS);
}

GString *server_wind_up(Server *server)
{
    int64_t deadline = g_get_monotonic_time() + LOADS_MICROSECONDS;
    do
        take_both_turns(server);
    while (control_has_loads(server->control) && g_get_monotonic_time() < deadline);
    Gathering gathering = {g_string_new(NULL)};
    control_dump(server->control, gather, &gathering);
    while (!gathering.is_whole)
        take_both_turns(server);
    return gathering.text;
}
