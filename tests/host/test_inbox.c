// Whose turn it is, on a clock that only the handling of a packet turns.

#include "daemon/host/net/inbox.h"
#include "tests/support/text.h"

enum { SENDERS = 8 };

// A packet is its place among its sender's, and the microseconds that it takes.
typedef struct {
    int serial, cost;
} Errand;

static gint64 now;
static Inbox inbox;
static int sent[SENDERS], handled[SENDERS];
static gint64 spent[SENDERS];
static GString *order;

gint64 g_get_monotonic_time(void)
{
    return now;
}

static void handle(G_GNUC_UNUSED void *context, const Peer *from, const void *bytes, size_t size)
{
    const Errand *errand = bytes;
    assert_true(size >= sizeof *errand);
    assert_int_equal(errand->serial, handled[from->number]++);
    now += errand->cost;
    spent[from->number] += errand->cost;
    g_string_append_c(order, (char)('0' + from->number));
}

static void post(int sender, int count, int cost)
{
    for (int i = 0; i < count; i++)
        assert_true(inbox_add(&inbox, &(Peer){PEER_UDP, sender}, &(Errand){sent[sender]++, cost},
                              sizeof(Errand)));
}

static int set_up(G_GNUC_UNUSED void **state)
{
    inbox_init(&inbox);
    order = g_string_new(NULL);
    for (int i = 0; i < SENDERS; i++)
        spent[i] = sent[i] = handled[i] = 0;
    return 0;
}

static int tear_down(G_GNUC_UNUSED void **state)
{
    inbox_clear(&inbox);
    g_string_free(order, TRUE);
    return 0;
}

TEST(light_senders_keep_the_order_of_arrival)
{
    const char *arrivals = "0120031113200";
    for (const char *sender = arrivals; *sender; sender++)
        post(*sender - '0', 1, 200);
    while (!inbox_is_empty(&inbox))
        inbox_take_turn(&inbox, handle, NULL);
    assert_string_equal(order->str, arrivals);
}

TEST(a_newcomer_passes_a_backlog_and_the_rest_is_shared_by_time)
{
    post(0, 100000, 10);
    post(1, 5000, 200);
    for (int round = 0; round < 100; round++) {
        gint64 asked = now;
        post(2, 1, 10);
        while (handled[2] < sent[2]) {
            gint64 began = now;
            inbox_take_turn(&inbox, handle, NULL);
            assert_in_range(now - began, 0, 2 * (INBOX_TURN_MICROSECONDS + 200));
        }
        assert_in_range(now - asked, 0, 6 * INBOX_TURN_MICROSECONDS);
    }
    assert_in_range(spent[0], spent[1] * 9 / 10, spent[1] * 11 / 10);
}

TEST(any_traffic_is_handled_whole_and_in_each_senders_order)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int step = 0; step < 20000; step++) {
        if (g_rand_boolean(random))
            post(g_rand_int_range(random, 0, SENDERS), g_rand_int_range(random, 1, 8),
                 g_rand_int_range(random, 0, 700));
        else
            inbox_take_turn(&inbox, handle, NULL);
    }
    while (!inbox_is_empty(&inbox))
        inbox_take_turn(&inbox, handle, NULL);
    assert_memory_equal(handled, sent, sizeof sent);
    assert_int_equal(inbox.bytes, 0);
}

TEST(floods_leave_room_for_others)
{
    static const char large[60000];
    for (uint32_t sender = 0; sender < SENDERS - 1; sender++) {
        size_t left = INBOX_BYTES_MAX - inbox.bytes, before = inbox.bytes;
        while (inbox_add(&inbox, &(Peer){PEER_UDP, sender}, large, sizeof large))
            assert_true(inbox.bytes < INBOX_BYTES_MAX);
        assert_in_range(inbox.bytes - before, left / 2, left / 2 + 2 * sizeof large);
    }
    post(SENDERS - 1, 100, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(light_senders_keep_the_order_of_arrival, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_newcomer_passes_a_backlog_and_the_rest_is_shared_by_time,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(any_traffic_is_handled_whole_and_in_each_senders_order,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(floods_leave_room_for_others, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
