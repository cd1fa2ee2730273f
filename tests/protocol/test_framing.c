#include "protocol/osc/framing.h"
#include "protocol/osc/packet.h"
#include "tests/support/text.h"

static FrameStatus first_status(const void *stream, size_t size)
{
    Deframer deframer;
    deframer_init(&deframer);
    const guint8 *bytes = stream;
    FrameStatus status = deframer_take(&deframer, &bytes, bytes + size, NULL);
    deframer_clear(&deframer);
    return status;
}

static void round_trip(Framing framing)
{
    enum { PACKETS = 200 };
    g_autoptr(GRand) dice = g_rand_new_with_seed(3);
    guint8 content[PACKETS];
    for (int i = 0; i < PACKETS; i++)
        content[i] = "\xC0\xDB\xDC\xDD\0a"[g_rand_int_range(dice, 0, 6)];
    g_autoptr(GByteArray) stream = g_byte_array_new();
    for (int size = 0; size <= PACKETS; size++)
        framing_append(stream, framing, content, size);
    Deframer deframer;
    deframer_init(&deframer);
    int count = 0;
    for (const guint8 *at = stream->data, *end = at + stream->len; at < end;) {
        int piece = g_rand_int_range(dice, 1, 40);
        FrameStatus status = deframer_take(&deframer, &at, at + MIN(piece, end - at), NULL);
        assert_int_not_equal(status, FRAME_REFUSED);
        if (status == FRAME_WHOLE) {
            assert_int_equal(deframer.packet->len, ++count);
            assert_memory_equal(deframer.packet->data, content, count);
        }
    }
    assert_int_equal(count, PACKETS);
    deframer_clear(&deframer);
}

TEST(packets_survive_being_cut_anywhere)
{
    round_trip(FRAMING_SLIP);
    round_trip(FRAMING_LENGTH);
}

TEST(slip_has_the_bytes_of_its_rfc_and_needs_no_first_end)
{
    g_autoptr(GByteArray) out = g_byte_array_new();
    framing_append(out, FRAMING_SLIP, (const guint8 *)"/\xC0\xDB", 3);
    assert_memory_equal(out->data, "\xC0/\xDB\xDC\xDB\xDD\xC0", 7);
    assert_int_equal(first_status("/a\0\0\xC0", 5), FRAME_WHOLE);
}

TEST(other_protocols_and_overlong_packets_are_refused)
{
    assert_int_equal(first_status("POST /", 6), FRAME_REFUSED);
    assert_int_equal(first_status("\x16\3\1", 3), FRAME_REFUSED);
    assert_int_equal(first_status("\xC0\xDB/", 3), FRAME_REFUSED);
    assert_int_equal(first_status("\0\1\0\0", 4), FRAME_PARTIAL);
    assert_int_equal(first_status("\0\1\0\1", 4), FRAME_REFUSED);
    g_autofree char *endless = g_strnfill(OSC_PACKET_MAX + 1, '/');
    assert_int_equal(first_status(endless, OSC_PACKET_MAX), FRAME_PARTIAL);
    assert_int_equal(first_status(endless, OSC_PACKET_MAX + 1), FRAME_REFUSED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packets_survive_being_cut_anywhere),
        cmocka_unit_test(slip_has_the_bytes_of_its_rfc_and_needs_no_first_end),
        cmocka_unit_test(other_protocols_and_overlong_packets_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
