#include "daemon/host/live/packets.h"

#include "daemon/host/live/server.h"
#include "protocol/schema/request.h"

// The clocks are read once for a packet, so that its timetags keep their distances to the frame.
static Frame frame_of(Server *server, ClockReading *arrival, Timetag time)
{
    if (time == TIMETAG_NOW)
        return 0;
    if (!arrival->time)
        *arrival = server_read_clocks(server);
    return llround(arrival->frame +
                   timetag_difference(time, arrival->time) * server->playout.deck.format.rate);
}

static bool check_adm(const Message *message, GError **error)
{
    Request request;
    bool is_valid = request_parse(&request, message, FROM_MESSAGE, error);
    bool is_adm = request.kind == KIND_ADM &&
                  (request.key_pattern || KEYS[request.key].access == ACCESS_LIVE);
    request_clear(&request);
    return is_valid &&
           (is_adm || refuse(error, "this port takes only /adm/obj, /adm/lis and /adm/env"));
}

// A controller may send more than ADM-OSC in a bundle, so the rest is refused a message at a time.
static void keep_only_adm(Server *server, const Peer *from)
{
    Message *messages = (Message *)server->packet.messages->data;
    Timetag *times = (Timetag *)server->packet.times->data;
    guint kept = 0;
    for (guint i = 0; i < server->packet.messages->len; i++) {
        g_autoptr(GError) error = NULL;
        if (check_adm(&messages[i], &error)) {
            messages[kept] = messages[i];
            times[kept++] = times[i];
        } else {
            control_refuse(server->control, from, messages[i].address, error->message);
        }
    }
    g_array_set_size(server->packet.messages, kept);
}

// Bundles within a bundle may be for later than it is. Each time's messages apply together.
void packets_handle(void *context, const Peer *from, const void *bytes, size_t size)
{
    Server *server = context;
    Packet *packet = &server->packet;
    g_autoptr(GError) error = NULL;
    control_advance(server->control, engine_clock(server->playout.deck.engine));
    if (!packet_decode(packet, bytes, size, &error))
        return control_refuse(server->control, from, packet->bad_address, error->message);
    if (network_is_adm(from))
        keep_only_adm(server, from);
    const Message *messages = (Message *)packet->messages->data;
    const Timetag *times = (Timetag *)packet->times->data;
    int count = (int)packet->messages->len;
    ClockReading arrival = {0};
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && times[end] == times[first])
            end++;
        bool is_first_of_several = first == 0 && end < count;
        Frame when = frame_of(server, &arrival, times[first]);
        if ((is_first_of_several && !control_vet(server->control, messages, count, from)) ||
            !control_submit(server->control, messages + first, end - first, when, from))
            return;
        // What is due sooner is noted as it applies.
        const Timeline *timeline = control_timeline(server->control);
        bool waits = server->state_file && when > timeline->now + timeline->rate / 4;
        for (int i = first; waits && i < end; i++)
            if (address_is_ours(messages[i].address))
                state_file_note(server->state_file, messages[i].address);
    }
}
