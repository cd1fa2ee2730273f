// No client or cue can use up the schedule or the subscriptions.

#include "protocol/text/score.h"
#include "tests/support/stage.h"

// How many of the messages are accepted, from a client of that port or connection. Each has its
// number in place of any %d.
static int send_from(PeerType type, uint32_t number, int count, const char *format)
{
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    int accepted = 0;
    for (bool is_taken = true; is_taken && accepted < count; accepted += is_taken) {
        g_autofree char *text = g_strdup_printf(format, accepted);
        Message message;
        assert_true(score_split_message(text, atoms, &message, NULL));
        is_taken = control_submit(stage_control(), &message, 1, 0, &(Peer){type, number});
    }
    stage_try(0, "/server/sync");
    return accepted;
}

#define CUES                                                   \
    MONO "[cue loop]\ndo = /play blip\ndo = /at 1 /cue/loop\n" \
         "[cue later]\ndo = /at 30000000 /play blip\n"

static void a_full_schedule_has_room_for_other_clients_and_for_cues(void **state)
{
    (void)state;
    stage_open(CUES);
    assert_int_equal(send_from(PEER_UDP, 1, 200000, "/at 30000000 /param/p %d"), 65536);
    assert_int_equal(send_from(PEER_UDP, 2, 200000, "/at 30000000 /param/p %d"), 32768);
    assert_int_equal(send_from(PEER_UDP, 1, 200000, "/cue/later"), 65536);
    assert_int_equal(send_from(PEER_TCP, 3, 1, "/at 0.5 /play blip"), 1);
    assert_int_equal(send_from(PEER_UDP, 1, 1, "/cue/loop"), 1);
    assert_near(stage_gain(0.55), 1, 1e-6);
    assert_near(stage_gain(5.05), 1, 1e-6);
}

static void a_runaway_cue_does_not_stop_another_s_loop(void **state)
{
    (void)state;
    stage_open(CUES "[cue wild]\ndo = /at 0.001 /cue/wild\ndo = /at 0.001 /cue/wild\n");
    stage_send(0, "/cue/loop | /at 0.9 /cue/wild");
    assert_contains(stage_try(2.5, "/cue/wild/stop"), "schedule");
    assert_near(stage_gain(3.05), 1, 1e-6);
}

static void subscriptions_have_room_for_other_clients(void **state)
{
    (void)state;
    const char *const subscribe = "/server/subscribe /event/%d";
    stage_open(MONO);
    assert_int_equal(send_from(PEER_UDP, 0, 5000, subscribe), 1024);
    assert_int_equal(send_from(PEER_UDP, 0, 1024, subscribe), 1024);
    int ports = 1;
    while (send_from(PEER_UDP, ports, 5000, subscribe))
        ports++;
    assert_in_range(ports, 10, 12);
    assert_int_equal(send_from(PEER_TCP, 1, 100, subscribe), 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_schedule_has_room_for_other_clients_and_for_cues),
        cmocka_unit_test(a_runaway_cue_does_not_stop_another_s_loop),
        cmocka_unit_test(subscriptions_have_room_for_other_clients),
    };
    return stage_run_tests(tests);
}
