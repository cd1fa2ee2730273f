#include "daemon/host/live/broadcast.h"

enum {
    RECEIVERS_MAX = 16,
    // In base64 this many still fit a packet.
    SAMPLES_PER_REPLY = 8192,
    // A client that has left this much unread misses audio, long before its backlog matters.
    BACKLOG_BYTES_MAX = 1 << 20,
};

typedef struct {
    Peer peer;
    char output[NAME_LENGTH_MAX + 1];
    int64_t skipped; // frames since its last reply
} Receiver;

static Receiver *receiver_at(const Broadcast *broadcast, guint index)
{
    return &g_array_index(broadcast->receivers, Receiver, index);
}

bool broadcast_set(Broadcast *broadcast, const Peer *peer, const char *output, bool is_on,
                   GError **error)
{
    if (!broadcast->receivers)
        broadcast->receivers = g_array_new(FALSE, FALSE, sizeof(Receiver));
    for (guint i = broadcast->receivers->len; i-- > 0;)
        if (peer_equal(&receiver_at(broadcast, i)->peer, peer) &&
            name_equal(receiver_at(broadcast, i)->output, output))
            g_array_remove_index(broadcast->receivers, i);
    if (!is_on)
        return true;
    // One forged packet must not aim a stream at a stranger.
    if (peer->type != PEER_TCP)
        return refuse(error, "audio goes only by TCP; `earfieldctl listen` asks that way");
    if (broadcast->receivers->len == RECEIVERS_MAX)
        return refuse(error, "%d clients are listening already, which is the most", RECEIVERS_MAX);
    Receiver receiver = {*peer};
    g_strlcpy(receiver.output, output, sizeof receiver.output);
    g_array_append_val(broadcast->receivers, receiver);
    return true;
}

static void send_audio(Receiver *receiver, Network *network, int rate, int channels,
                       const char *samples)
{
    g_autoptr(GString) address = g_string_new(NULL);
    schema_append_address(address, KIND_OUTPUT, receiver->output, KEY_LISTEN_TO);
    network_send(network, &receiver->peer, 1,
                 &MESSAGE(address->str, INTEGER_ATOM(rate), INTEGER_ATOM(channels),
                          INTEGER_ATOM(MIN(receiver->skipped, INT32_MAX)), TEXT_ATOM(samples)));
    receiver->skipped = 0;
}

// `all` has every output's channels.
static char *encode(const float *all, int frames, int stride, const OutputPlan *plan)
{
    guint32 own[SAMPLES_PER_REPLY], *next = own;
    for (int i = 0; i < frames; i++, next += plan->channels)
        memcpy(next, all + (size_t)i * stride + plan->first, plan->channels * sizeof(float));
    for (guint32 *sample = own; sample < next; sample++)
        *sample = GUINT32_TO_LE(*sample);
    return g_base64_encode((const guchar *)own, (next - own) * sizeof *own);
}

static void send_frames(const Broadcast *broadcast, const float *all, int frames, int rate,
                        const Scene *scene, Network *network)
{
    for (int index = 0; index < scene->output_count; index++) {
        const OutputPlan *plan = &scene->outputs[index];
        g_autofree char *samples = NULL;
        for (guint i = 0; i < broadcast->receivers->len; i++) {
            Receiver *receiver = receiver_at(broadcast, i);
            if (!name_equal(receiver->output, plan->section->name))
                continue;
            if (network_backlog(network, &receiver->peer) > BACKLOG_BYTES_MAX) {
                receiver->skipped += frames;
                continue;
            }
            samples = samples ? samples : encode(all, frames, scene->channels, plan);
            send_audio(receiver, network, rate, plan->channels, samples);
        }
    }
}

// One whose output has left the scene is told so by a reply of no channels.
static void drop_the_gone(Broadcast *broadcast, const Scene *scene, int rate, Network *network)
{
    for (guint i = broadcast->receivers->len; i-- > 0;) {
        Receiver *receiver = receiver_at(broadcast, i);
        bool has_output = scene_find(scene, KIND_OUTPUT, receiver->output);
        if (!has_output)
            send_audio(receiver, network, rate, 0, "");
        if (!has_output || !network_is_connected(network, &receiver->peer))
            g_array_remove_index(broadcast->receivers, i);
    }
}

void broadcast_service(Broadcast *broadcast, Playout *playout, const Scene *scene, Network *network)
{
    if (!broadcast->receivers)
        return;
    Format format = playout->deck.format;
    drop_the_gone(broadcast, scene, format.rate, network);
    if (broadcast->receivers->len == 0)
        return tap_turn_off(&playout->tap);
    if (format.outputs != scene->channels || !tap_turn_on(&playout->tap, format.outputs))
        return;
    float all[SAMPLES_PER_REPLY];
    for (int frames; (frames = tap_read(&playout->tap, all, SAMPLES_PER_REPLY / format.outputs));)
        send_frames(broadcast, all, frames, format.rate, scene, network);
}

void broadcast_clear(Broadcast *broadcast)
{
    g_clear_pointer(&broadcast->receivers, g_array_unref);
}
