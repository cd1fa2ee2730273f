// The governor, against a processor whose time is a straight line in the count of voices.

#include <glib.h>

#include "daemon/host/jack/governor.h"
#include "tests/support/signal.h"
#include "tests/support/text.h"

static const double PERIOD = 256.0 / 48000;

typedef struct {
    Governor governor;
    int wanted;
    int earlier[3]; // the voices of the last periods, which are mixed until they have faded
    double fixed, per_voice; // shares of a period
} Machine;

static Machine machine_of(int wanted, double fixed, double per_voice)
{
    Machine machine = {.wanted = wanted, .fixed = fixed, .per_voice = per_voice};
    governor_init(&machine.governor);
    return machine;
}

static int voices_of(const Machine *machine)
{
    return MIN(machine->wanted, (int)machine->governor.limit);
}

// Runs for that long by the wall clock, and returns the highest load of any period.
static double run(Machine *machine, double seconds)
{
    double highest = 0;
    while (seconds > 0) {
        int voices = voices_of(machine);
        int *earlier = machine->earlier, mixed = MAX(voices, earlier[2]);
        earlier[2] = earlier[1];
        earlier[1] = earlier[0];
        earlier[0] = voices;
        double load = (machine->fixed + mixed * machine->per_voice) * random_between(0.95, 1.05);
        governor_count(&machine->governor, load * PERIOD, PERIOD, voices);
        highest = MAX(highest, load);
        seconds -= MAX(load, 1) * PERIOD;
    }
    return highest;
}

TEST(any_overload_settles_within_a_second_and_wastes_little)
{
    for (int i = 0; i < 200; i++) {
        Machine machine = machine_of(16384, random_between(0, 0.3), random_between(1, 30) / 16384);
        run(&machine, 1);
        int changes = 0;
        for (int step = 0; step < 100; step++) {
            int before = voices_of(&machine);
            assert_between(run(&machine, 0.1), 0.6, 0.9);
            changes += voices_of(&machine) != before;
        }
        assert_between(changes, 0, 1); // a load that stood at the edge may cross it once
    }
}

// Each step costs several periods at the old load, as the voices that are shed fade out.
TEST(a_sudden_overload_is_shed_in_one_step_whenever_it_comes)
{
    for (int i = 0; i < 200; i++) {
        Machine machine = machine_of(0, 0.02, random_between(4, 30) / 16384);
        run(&machine, random_between(1, 1.1));
        machine.wanted = 16384;
        int late_periods = 0;
        for (int period = 0; period < 200; period++)
            late_periods += run(&machine, PERIOD) > 1;
        assert_between(late_periods, 1, 5); // two to be sure of it, and three to fade
    }
}

TEST(voices_return_within_three_seconds_of_there_being_room)
{
    Machine machine = machine_of(4000, 5, 0.5 / 4000);
    run(&machine, 1);
    assert_int_equal(voices_of(&machine), 32);
    machine.fixed = 0.05;
    assert_between(run(&machine, 3), 0.5, 0.6);
    assert_int_equal(voices_of(&machine), 4000);
}

TEST(a_load_that_fits_sheds_nothing_even_after_one_slow_period)
{
    Machine machine = machine_of(1000, 0, 0.5 / 1000);
    run(&machine, 1);
    governor_count(&machine.governor, 0.015, PERIOD, 1000);
    for (int i = 0; i < 100; i++) {
        run(&machine, PERIOD);
        assert_int_equal(voices_of(&machine), 1000);
    }
    assert_near(machine.governor.load, 0.5, 0.025);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_overload_settles_within_a_second_and_wastes_little),
        cmocka_unit_test(a_sudden_overload_is_shed_in_one_step_whenever_it_comes),
        cmocka_unit_test(voices_return_within_three_seconds_of_there_being_room),
        cmocka_unit_test(a_load_that_fits_sheds_nothing_even_after_one_slow_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
