#include "daemon/host/live/packets.h"

#include "daemon/host/live/server.h"

static Frame frame_of(Server *server, Timetag time)
{
    if (time == TIMETAG_NOW)
        return 0;
    return playout_frame_after(&server->playout,
                               timetag_difference(time, timetag_from_unix(g_get_real_time())));
}

// Bundles within a bundle may be for later than it is. Each time's messages apply together.
void packets_handle(void *context, const Peer *from, const void *bytes, size_t size)
{
    Server *server = context;
    Packet *packet = &server->packet;
    g_autoptr(GError) error = NULL;
    control_advance(server->control, engine_clock(server->playout.engine));
    if (!packet_decode(packet, bytes, size, &error))
        return control_refuse(server->control, from, packet->bad_address, error->message);
    const Message *messages = (Message *)packet->messages->data;
    const Timetag *times = (Timetag *)packet->times->data;
    int count = (int)packet->messages->len;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && times[end] == times[first])
            end++;
        bool is_first_of_several = first == 0 && end < count;
        if ((is_first_of_several && !control_vet(server->control, messages, count, from)) ||
            !control_submit(server->control, messages + first, end - first,
                            frame_of(server, times[first]), from))
            return;
    }
}
