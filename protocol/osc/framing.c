#include "protocol/osc/framing.h"

#include "protocol/osc/packet.h"

enum { SLIP_END = 0xC0, SLIP_ESCAPE = 0xDB, SLIP_ESCAPED_END = 0xDC, SLIP_ESCAPED_ESCAPE = 0xDD };
enum { PREFIX_SIZE = 4 };

void deframer_init(Deframer *deframer)
{
    *deframer = (Deframer){.packet = g_byte_array_new()};
}

void deframer_clear(Deframer *deframer)
{
    g_clear_pointer(&deframer->packet, g_byte_array_unref);
}

// A browser begins with a method's name or a TLS record, so a web page never gets past this.
static bool detect_framing(Deframer *deframer, guint8 first, GError **error)
{
    if (first == 0)
        deframer->framing = FRAMING_LENGTH;
    else if (first == SLIP_END || first == '/' || first == '#')
        deframer->framing = FRAMING_SLIP;
    else
        return refuse(error, "this is not OSC; over TCP it comes in SLIP or after a 4-byte length");
    return true;
}

static bool check_size(size_t size, GError **error)
{
    return size <= OSC_PACKET_MAX ||
           refuse(error, "a packet may have at most %d bytes", OSC_PACKET_MAX);
}

static bool take_slip_byte(Deframer *deframer, guint8 byte, GError **error)
{
    if (deframer->is_escaped) {
        if (byte != SLIP_ESCAPED_END && byte != SLIP_ESCAPED_ESCAPE)
            return refuse(error, "malformed SLIP: the byte 0x%02X follows an escape", byte);
        byte = byte == SLIP_ESCAPED_END ? SLIP_END : SLIP_ESCAPE;
        deframer->is_escaped = false;
    } else if (byte == SLIP_END || byte == SLIP_ESCAPE) {
        deframer->is_escaped = byte == SLIP_ESCAPE;
        deframer->is_whole = byte == SLIP_END && deframer->packet->len;
        return true;
    }
    g_byte_array_append(deframer->packet, &byte, 1);
    return check_size(deframer->packet->len, error);
}

static bool take_counted(Deframer *deframer, const guint8 **bytes, const guint8 *end,
                         GError **error)
{
    if (deframer->length_bytes < PREFIX_SIZE) {
        deframer->length = deframer->length << 8 | *(*bytes)++;
        if (++deframer->length_bytes == PREFIX_SIZE && deframer->length == 0)
            deframer->length_bytes = 0;
        return check_size(deframer->length, error);
    }
    size_t size = MIN((size_t)(end - *bytes), deframer->length - deframer->packet->len);
    g_byte_array_append(deframer->packet, *bytes, size);
    *bytes += size;
    deframer->is_whole = deframer->packet->len == deframer->length;
    return true;
}

FrameStatus deframer_take(Deframer *deframer, const guint8 **bytes, const guint8 *end,
                          GError **error)
{
    if (deframer->is_whole)
        *deframer = (Deframer){.framing = deframer->framing,
                               .packet = g_byte_array_set_size(deframer->packet, 0)};
    while (*bytes < end && !deframer->is_whole) {
        if (deframer->framing == FRAMING_UNKNOWN && !detect_framing(deframer, **bytes, error))
            return FRAME_REFUSED;
        if (!(deframer->framing == FRAMING_SLIP ? take_slip_byte(deframer, *(*bytes)++, error)
                                                : take_counted(deframer, bytes, end, error)))
            return FRAME_REFUSED;
    }
    return deframer->is_whole ? FRAME_WHOLE : FRAME_PARTIAL;
}

static void append_slip(GByteArray *out, const guint8 *packet, size_t size)
{
    size_t at = out->len;
    g_byte_array_set_size(out, at + 2 * size + 2);
    out->data[at++] = SLIP_END;
    for (size_t i = 0; i < size; i++) {
        guint8 byte = packet[i];
        if (byte == SLIP_END || byte == SLIP_ESCAPE) {
            out->data[at++] = SLIP_ESCAPE;
            byte = byte == SLIP_END ? SLIP_ESCAPED_END : SLIP_ESCAPED_ESCAPE;
        }
        out->data[at++] = byte;
    }
    out->data[at++] = SLIP_END;
    g_byte_array_set_size(out, at);
}

void framing_append(GByteArray *out, Framing framing, const guint8 *packet, size_t size)
{
    if (framing == FRAMING_SLIP) {
        append_slip(out, packet, size);
        return;
    }
    guint32 prefix = GUINT32_TO_BE(size);
    g_byte_array_append(out, (const guint8 *)&prefix, PREFIX_SIZE);
    g_byte_array_append(out, packet, size);
}
