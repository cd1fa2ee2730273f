#include "protocol/osc/packet.h"
#include "tests/support/text.h"

#define BUNDLE "#bundle\0\0\0\0\0\0\0\0\1"
#define assert_refused(bytes, cause) refused(bytes, sizeof(bytes) - 1, cause)

static Packet packet;

static void refused(const void *bytes, size_t size, const char *cause)
{
    g_autofree void *exact = g_memdup2(bytes, size); // so that ASan sees an over-read
    GError *error = NULL;
    assert_false(packet_decode(&packet, exact, size, &error));
    assert_refusal(&error, cause);
}

TEST(a_message_has_the_bytes_of_the_specification)
{
    static const char expected[] = "/a\0\0,ifs\0\0\0\0\xFF\xFF\xFF\xFE\x3F\0\0\0hi\0";
    g_autoptr(GByteArray) out = g_byte_array_new();
    osc_append_message(out, &MESSAGE("/a", INTEGER_ATOM(-2), FLOAT_ATOM(0.5), TEXT_ATOM("hi")));
    assert_int_equal(out->len, sizeof expected);
    assert_memory_equal(out->data, expected, sizeof expected);
}

TEST(every_number_type_is_read)
{
    static const char bytes[] = "/a\0\0,TFIhd\0\0\0\0\0\1\0\0\0\0\x3F\xF8\0\0\0\0\0";
    assert_true(packet_decode(&packet, bytes, sizeof bytes, NULL));
    const Message *message = &g_array_index(packet.messages, Message, 0);
    assert_int_equal(message->count, 4);
    assert_true(message->atoms[0].integer == 1 && message->atoms[1].integer == 0);
    assert_true(message->atoms[2].integer == 1LL << 32 && message->atoms[3].real == 1.5);
    assert_true(packet_decode(&packet, "/a\0", 4, NULL));
}

TEST(what_trips_liblo_is_refused)
{
    assert_refused("/a\0\0,b\0\0", "'b'");
    assert_refused("/a\0\0,[i]\0\0\0\0\0\0\0\1", "arrays");
    assert_refused("/a\0\0,i\0\0", "do not agree");
    assert_refused("/a\0\0,s\0\0abcd", "do not agree");
    assert_refused("/abc", "address");
    assert_refused("#bundle\0", "timetag");
    assert_refused(BUNDLE "\0\0\0\0", "multiple of 4");
    assert_refused(BUNDLE "\xFF\xFF\xFF\xFC/a\0\0", "longer");
    assert_refused(BUNDLE "\0\0\0\4/a\0\0\0\0\0\4bad\0", "address");
}

static void wrap(GByteArray *bytes, Timetag time)
{
    g_autoptr(GByteArray) head = g_byte_array_new();
    guint32 size = GUINT32_TO_BE(bytes->len);
    osc_begin_bundle(head, time);
    g_byte_array_append(head, (guint8 *)&size, sizeof size);
    g_byte_array_prepend(bytes, head->data, head->len);
}

TEST(nesting_is_limited_and_never_makes_a_message_earlier)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    Timetag now = timetag_from_unix(g_get_real_time());
    osc_begin_bundle(bytes, now + 100);
    osc_append_element(bytes, &MESSAGE("/a", INTEGER_ATOM(1)));
    for (int depth = 1; depth < OSC_BUNDLE_DEPTH_MAX; depth++)
        wrap(bytes, now + (depth == 3 ? 500 : 200));
    assert_true(packet_decode(&packet, bytes->data, bytes->len, NULL));
    assert_int_equal(g_array_index(packet.times, Timetag, 0), now + 500);
    wrap(bytes, TIMETAG_NOW);
    refused(bytes->data, bytes->len, "nested");
}

TEST(timetags_count_from_1900_and_cross_2036)
{
    assert_int_equal(timetag_from_unix(500000), 2208988800ULL << 32 | 1U << 31);
    int64_t turn = ((1LL << 32) - 2208988800) * 1000000;
    assert_true(timetag_difference(timetag_from_unix(turn + 1000000),
                                   timetag_from_unix(turn - 1000000)) == 2);
}

TEST(seconds_counted_from_the_wrong_year_are_past)
{
    const int64_t day = 86400, year = 365 * day, turn = (1LL << 32) - 2208988800;
    for (int64_t seconds = 56 * year; seconds < 130 * year; seconds += 11 * day) {
        Timetag now = timetag_from_unix(seconds * 1000000);
        const Timetag wrong[] = {(Timetag)seconds << 32, (Timetag)(seconds - 978307200) << 32,
                                 5000};
        for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
            assert_true(timetag_is_misdated(wrong[i], now) ||
                        timetag_difference(wrong[i], now) < day);
        assert_false(timetag_is_misdated(timetag_from_unix((seconds + 360 * day) * 1000000), now));
    }
    assert_false(timetag_is_misdated(timetag_from_unix(turn * 1000000 + 500000),
                                     timetag_from_unix((turn - 60) * 1000000)));
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    osc_begin_bundle(bytes, (Timetag)(g_get_real_time() / 1000000) << 32);
    osc_append_element(bytes, &MESSAGE("/a", INTEGER_ATOM(1)));
    assert_true(packet_decode(&packet, bytes->data, bytes->len, NULL));
    assert_int_equal(g_array_index(packet.times, Timetag, 0), TIMETAG_NOW);
}

TEST(nil_is_a_bang_and_never_shifts_a_value)
{
    assert_true(packet_decode(&packet, "/a\0\0,N\0", 8, NULL));
    assert_int_equal(g_array_index(packet.messages, Message, 0).count, 0);
    assert_true(packet_decode(&packet, "/a\0\0,TN", 8, NULL));
    assert_int_equal(g_array_index(packet.messages, Message, 0).count, 1);
    refused("/a\0\0,NT", 8, "Nil");
}

TEST(what_liblo_writes_reads_back_and_no_part_of_it_does)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        const Atom choices[] = {INTEGER_ATOM((int32_t)g_rand_int(random)),
                                INTEGER_ATOM(-((int64_t)g_rand_int(random) << 20)),
                                FLOAT_ATOM(g_rand_double_range(random, -1e6, 1e6)),
                                DOUBLE_ATOM(g_rand_double_range(random, -1e6, 1e6)),
                                TEXT_ATOM(&"abcdefgh"[round % 9])};
        Atom atoms[9];
        Message sent = {&"/a/b/c/d"[round % 4 * 2], 1 + round % 9, atoms};
        for (int i = 0; i < sent.count; i++)
            atoms[i] = choices[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))];
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        osc_append_message(bytes, &sent);
        assert_true(packet_decode(&packet, bytes->data, bytes->len, NULL));
        const Message *got = &g_array_index(packet.messages, Message, 0);
        assert_string_equal(got->address, sent.address);
        assert_int_equal(got->count, sent.count);
        for (int i = 0; i < sent.count; i++) {
            char ours[ATOM_TEXT_SIZE], theirs[ATOM_TEXT_SIZE];
            assert_int_equal(got->atoms[i].type, atoms[i].type);
            assert_string_equal(atom_to_text(&got->atoms[i], ours),
                                atom_to_text(&atoms[i], theirs));
        }
        refused(bytes->data, bytes->len - 4, "do not agree");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_has_the_bytes_of_the_specification),
        cmocka_unit_test(every_number_type_is_read),
        cmocka_unit_test(what_liblo_writes_reads_back_and_no_part_of_it_does),
        cmocka_unit_test(what_trips_liblo_is_refused),
        cmocka_unit_test(nesting_is_limited_and_never_makes_a_message_earlier),
        cmocka_unit_test(timetags_count_from_1900_and_cross_2036),
        cmocka_unit_test(seconds_counted_from_the_wrong_year_are_past),
        cmocka_unit_test(nil_is_a_bang_and_never_shifts_a_value),
    };
    packet_init(&packet);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    packet_clear(&packet);
    return failures;
}
