// earfield as a runner: the daemon's control and engine, taking turns on one thread.

#include <err.h>
#include <stdlib.h>

#include "daemon/control/control.h"
#include "protocol/osc/packet.h"
#include "protocol/text/score.h"
#include "tests/bench/runner.h"
#include "tests/bench/scene.h"

enum { BUNDLE_MESSAGES = 32 }; // about as many positions as an Ethernet frame holds

static const Peer CLIENT = {.type = PEER_SCORE};

struct Server {
    Runner runner;
    Control *control;
    Engine *engine;
    GPtrArray *bundles;
    Packet packet;
    int channels;
    float *outputs[CHANNELS_MAX];
};

void server_send(Server *server, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    Message message;
    if (!score_split_message(text, atoms, &message, NULL))
        errx(1, "malformed: %s", format);
    control_submit(server->control, &message, 1, server->runner.frame, &CLIENT);
}

static void add_to_bundles(Server *server, const char *address, const float point[3])
{
    osc_append_element(
        server->bundles->pdata[server->bundles->len - 1],
        &MESSAGE(address, FLOAT_ATOM(point[0]), FLOAT_ATOM(point[1]), FLOAT_ATOM(point[2])));
}

static void begin_bundle(Server *server)
{
    GByteArray *bundle = g_byte_array_new();
    osc_begin_bundle(bundle, TIMETAG_NOW);
    g_ptr_array_add(server->bundles, bundle);
}

static void encode_update(Runner *runner)
{
    Server *server = (Server *)runner;
    g_ptr_array_set_size(server->bundles, 0);
    for (int i = 0; runner->workload.sources_move && i < runner->workload.voices; i++) {
        char address[40];
        g_snprintf(address, sizeof address, "/emitter/%d/position", i);
        if (i % BUNDLE_MESSAGES == 0)
            begin_bundle(server);
        add_to_bundles(server, address, runner->positions[i]);
    }
    if (runner->workload.listener_moves) {
        begin_bundle(server);
        add_to_bundles(server, "/listener/position", runner->poses[0].position);
        add_to_bundles(server, "/listener/forward", runner->poses[0].forward);
    }
}

void server_receive(Server *server, const GByteArray *bundle)
{
    if (!packet_decode(&server->packet, bundle->data, bundle->len, NULL))
        errx(1, "a bundle was refused");
    const GArray *messages = server->packet.messages;
    control_submit(server->control, (Message *)messages->data, (int)messages->len,
                   server->runner.frame, &CLIENT);
}

static void update_by_osc(Runner *runner)
{
    Server *server = (Server *)runner;
    control_service(server->control, runner->frame);
    loader_step(control_loader(server->control));
    for (guint i = 0; i < server->bundles->len; i++)
        server_receive(server, server->bundles->pdata[i]);
}

static void act(Runner *runner)
{
    Server *server = (Server *)runner;
    control_service(server->control, runner->frame);
    if (runner->workload.act)
        runner->workload.act(server, runner->updates);
}

static void stage_place(Queue *queue, Placement placement, uint32_t slot, const float point[3])
{
    *(Command *)queue_stage(queue) =
        (Command){COMMAND_PLACE, placement, slot, .point = {point[0], point[1], point[2]}};
}

// The commands that the control thread would make of those messages. A scene's emitters take the
// slots in order.
static void update_by_commands(Runner *runner)
{
    Server *server = (Server *)runner;
    const Workload *workload = &runner->workload;
    Queue *queue = engine_commands(server->engine);
    uint32_t sources = workload->sources_move ? workload->voices : 0;
    uint32_t listeners = workload->listener_moves ? 1 + workload->guests : 0;
    uint32_t count = sources + 2 * listeners;
    if (count == 0 || queue_room(queue) <= count)
        return;
    *(Command *)queue_stage(queue) = (Command){COMMAND_BATCH, .batch = {runner->frame, count}};
    for (uint32_t i = 0; i < sources; i++)
        stage_place(queue, PLACE_EMITTER, i, runner->positions[i]);
    for (uint32_t i = 0; i < listeners; i++) {
        stage_place(queue, PLACE_LISTENER, i, runner->poses[i].position);
        stage_place(queue, PLACE_LISTENER_FORWARD, i, runner->poses[i].forward);
    }
    queue_publish(queue);
}

static void render(Runner *runner)
{
    Server *server = (Server *)runner;
    engine_render(server->engine, NULL, server->outputs, runner->workload.period);
}

static double power(Runner *runner)
{
    const Server *server = (Server *)runner;
    double sum = 0;
    for (int channel = 0; channel < server->channels; channel++)
        for (int i = 0; i < runner->workload.period; i++)
            sum += server->outputs[channel][i] * server->outputs[channel][i];
    return sum / runner->workload.period;
}

static void close_server(Runner *runner)
{
    Server *server = (Server *)runner;
    control_free(server->control);
    packet_clear(&server->packet);
    g_ptr_array_unref(server->bundles);
    for (int channel = 0; channel < server->channels; channel++)
        g_free(server->outputs[channel]);
    g_free(server);
}

static void drop_reply(void *context, const Peer *to, int count, const Message *message, Frame when)
{
    (void)context, (void)to, (void)count, (void)message, (void)when;
}

static void stop_at_fault(void *context, const char *text, bool is_fault)
{
    (void)context;
    if (is_fault)
        errx(1, "%s", text);
}

static void stop_at_refusal(void *context, const Peer *from, const char *address, const char *text)
{
    (void)context, (void)from;
    errx(1, "%s: %s", address, text);
}

static void drain(void *context, Engine *engine)
{
    engine_settle(engine, ((Runner *)context)->frame);
}

static void start(Server *server, SimdLevel simd)
{
    Scene *scene = scene_of(&server->runner.workload);
    server->channels = scene->channels;
    setenv("EARFIELD_SIMD", simd_name(simd), true);
    Host host = {server, drop_reply, stop_at_fault, stop_at_refusal, drain};
    GError *error = NULL;
    server->control = control_new(scene, &(ControlOptions){RATE, .host = host}, &error);
    if (!server->control)
        errx(1, "%s", error->message);
    server->engine = control_engine(server->control);
    control_begin(server->control);
    engine_settle(server->engine, 0);
}

Runner *server_open(const Workload *workload, SimdLevel simd)
{
    Server *server = g_new0(Server, 1);
    server->runner = (Runner){*workload,
                              workload->is_by_osc ? encode_update : act,
                              workload->is_by_osc ? update_by_osc : update_by_commands,
                              render,
                              power,
                              close_server};
    start(server, simd);
    packet_init(&server->packet);
    server->bundles = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    for (int channel = 0; channel < server->channels; channel++)
        server->outputs[channel] = g_new(float, workload->period);
    return &server->runner;
}
