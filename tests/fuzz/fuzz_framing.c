// Any bytes as a stream: the packets in it do not depend on how it is cut.

#include <stdint.h>
#include <string.h>

#include "protocol/osc/framing.h"
#include "protocol/osc/packet.h"

static GBytes *reframe(const guint8 *bytes, const guint8 *end, long piece)
{
    GByteArray *out = g_byte_array_new();
    Deframer deframer;
    deframer_init(&deframer);
    for (FrameStatus status = FRAME_PARTIAL; bytes < end && status != FRAME_REFUSED;) {
        status = deframer_take(&deframer, &bytes, bytes + MIN(piece, end - bytes), NULL);
        if (status != FRAME_WHOLE)
            continue;
        g_assert(deframer.packet->len > 0 && deframer.packet->len <= OSC_PACKET_MAX);
        framing_append(out, deframer.framing, deframer.packet->data, deframer.packet->len);
    }
    deframer_clear(&deframer);
    return g_byte_array_free_to_bytes(out);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(GBytes) whole = reframe(bytes, bytes + size, G_MAXLONG);
    g_autoptr(GBytes) cut = reframe(bytes, bytes + size, 1 + (long)size % 7);
    g_assert(g_bytes_equal(whole, cut));
    return 0;
}
