// How the control thread's tasks share its time, on a clock that only their work turns.

#include "daemon/control/time/tasks.h"
#include "tests/support/text.h"

enum { UNIT_MICROSECONDS = 2, CLIENTS = 4, ROUND_MAX = 5000 };

typedef struct {
    Task task;
    int units;
    int waits; // rounds for which it then waits, as for the engine
} Errand;

static gint64 now;
static GQueue held;
static Tasks tasks;
static int units_done[CLIENTS], tasks_done[CLIENTS];

gint64 g_get_monotonic_time(void)
{
    return now;
}

static bool work(Task *task)
{
    Errand *errand = (Errand *)task;
    for (; errand->units && tasks_have_time(&tasks); errand->units--, now += UNIT_MICROSECONDS)
        units_done[task->cause.peer.number]++;
    return !errand->units && errand->waits-- == 0;
}

static void count_done(Task *task)
{
    tasks_done[task->cause.peer.number]++;
}

static void commit(G_GNUC_UNUSED void *context)
{
}

static void ask(int client, int count, int units, int waits)
{
    for (int i = 0; i < count; i++) {
        tasks_open_slice(&tasks);
        Errand errand = {{work, count_done}, units, waits};
        tasks_begin(&tasks, g_memdup2(&errand, sizeof errand), &(Cause){{PEER_UDP, client}});
    }
}

static void take_rounds(int count)
{
    for (int i = 0; i < count; i++) {
        gint64 began = now;
        tasks_take_turns(&tasks, &(Cause){0}, commit, NULL);
        assert_in_range(now - began, 0, ROUND_MAX);
    }
}

static int start_afresh(G_GNUC_UNUSED void **state)
{
    tasks_cancel(&tasks, NULL);
    tasks = (Tasks){.is_sliced = true, .held = &held};
    for (int i = 0; i < CLIENTS; i++)
        units_done[i] = tasks_done[i] = 0;
    return 0;
}

TEST(asking_often_gains_a_client_no_time)
{
    ask(0, 250, 100000, 0);
    ask(1, 1, 1000000, 0);
    ask(2, 3, 100000, 0);
    take_rounds(1500);
    assert_in_range(units_done[0], units_done[1] * 9 / 10, units_done[1] * 11 / 10);
    assert_in_range(units_done[2], units_done[1] * 9 / 10, units_done[1] * 11 / 10);
    assert_int_equal(tasks_done[0], 2);
    ask(3, 1, 200, 0);
    assert_int_equal(tasks_done[3], 1);
}

TEST(short_tasks_behind_a_long_one_do_not_wait_for_each_other)
{
    ask(0, 1, 2000, 0);
    ask(0, 200, 50, 10);
    take_rounds(40);
    assert_int_equal(tasks_done[0], 201);
}

TEST(a_long_task_rests_while_many_replies_are_held_back)
{
    ask(0, 1, 100000, 0);
    int before = units_done[0];
    held.length = 1000;
    take_rounds(10);
    assert_int_equal(units_done[0], before);
    held.length = 0;
    take_rounds(200);
    assert_int_equal(tasks_done[0], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(asking_often_gains_a_client_no_time, start_afresh),
        cmocka_unit_test_setup(short_tasks_behind_a_long_one_do_not_wait_for_each_other,
                               start_afresh),
        cmocka_unit_test_setup(a_long_task_rests_while_many_replies_are_held_back, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
