// Any bytes as a packet: each message is understood, or refused with a reason.

#include "protocol/osc/packet.h"
#include "protocol/osc/pattern.h"
#include "tests/fuzz/understand.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Packet packet;
    packet_init(&packet);
    g_autoptr(GError) error = NULL;
    bool is_decoded = packet_decode(&packet, bytes, size, &error);
    g_assert(is_decoded == !error);
    for (guint i = 0; is_decoded && i < packet.messages->len; i++) {
        const Message *message = &g_array_index(packet.messages, Message, i);
        understand(message);
        if (pattern_check(message->address, NULL) && pattern_matches(message->address, "/tag/a/db"))
            g_assert(pattern_covers(message->address, "/tag/a/db"));
    }
    packet_clear(&packet);
    return 0;
}
