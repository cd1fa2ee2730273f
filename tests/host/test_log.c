// The log's budgets, on a clock that the test turns.

#include <string.h>

#include "daemon/base/log.h"
#include "tests/support/logged.h"
#include "tests/support/text.h"

static gint64 now = G_TIME_SPAN_DAY;

gint64 g_get_monotonic_time(void)
{
    return now;
}

static GString *take_all(void)
{
    GString *all = g_string_new(NULL);
    for (char *line; (line = logged_take()); g_free(line))
        g_string_append_printf(all, "%s\n", line);
    return all;
}

static long sum_after(const char *text, const char *words)
{
    long sum = 0;
    for (; (text = strstr(text, words)); text++)
        sum += strtol(text + strlen(words), NULL, 10);
    return sum;
}

// Every message differs if `changes_port`, as oscsend's do.
static GString *log_a_day(int hertz, bool changes_port)
{
    logged_begin();
    for (int second = 0; second < 86400; second++, now += G_TIME_SPAN_SECOND) {
        for (int i = 0; i < hertz; i++)
            log_limited(LOG_REFUSAL, "udp 127.0.0.1:%d: /sensor/1: unknown address \"sensor\"",
                        changes_port ? second * hertz + i : 50000);
        if (second % 20000 == 10000)
            assert_true(log_limited(LOG_DISK, "disk fault: 1 at %d", second));
        log_counts(false);
    }
    log_counts(true);
    return take_all();
}

TEST(a_day_of_one_refusal_is_a_few_lines_that_count_it)
{
    g_autoptr(GString) text = log_a_day(4, false);
    assert_in_range(text->len, 1, 4000);
    assert_int_equal(sum_after(text->str, "(repeats: "), 4 * 86400 - 1);
    assert_int_equal(sum_after(text->str, "disk fault: "), 4);
}

TEST(a_flood_of_one_kind_hides_no_other)
{
    g_autoptr(GString) text = log_a_day(4, true);
    assert_in_range(text->len, 1, 400000);
    assert_contains(text->str, "lines about refused messages were left out");
    assert_int_equal(sum_after(text->str, "disk fault: "), 4);
}

TEST(repeats_leave_the_budget_to_other_lines)
{
    logged_begin();
    for (int i = 0; i < 10000; i++)
        log_limited(LOG_REFUSAL, "the usual");
    assert_true(log_limited(LOG_REFUSAL, "news"));
    g_autoptr(GString) text = take_all();
    assert_string_equal(text->str, "the usual\nnews\n");
}

TEST(a_fault_that_was_not_printed_is_not_a_repeat)
{
    logged_begin();
    for (LogKind kind = 0; kind < LOG_KINDS; kind++)
        for (int i = 0; log_limited(kind, "fault %d", i); i++)
            assert_true(i < 1000);
    assert_false(log_limited(LOG_DISK, "the card is full"));
    now += G_TIME_SPAN_MINUTE;
    assert_true(log_limited(LOG_DISK, "the card is full"));
    g_autoptr(GString) text = take_all();
    assert_true(g_str_has_suffix(text->str, "\nthe card is full\n"));
}

TEST(a_fault_that_passed_and_came_back_is_news)
{
    logged_begin();
    for (int i = 0; i < 2; i++) {
        log_limited(LOG_JACK, "no JACK");
        log_limited(LOG_JACK, "no JACK");
        log_forget(LOG_JACK);
        log_limited(LOG_NOTICE, "reloaded");
    }
    g_autoptr(GString) text = take_all();
    assert_string_equal(text->str, "no JACK\nreloaded\nno JACK\nreloaded\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_day_of_one_refusal_is_a_few_lines_that_count_it),
        cmocka_unit_test(a_flood_of_one_kind_hides_no_other),
        cmocka_unit_test(repeats_leave_the_budget_to_other_lines),
        cmocka_unit_test(a_fault_that_was_not_printed_is_not_a_repeat),
        cmocka_unit_test(a_fault_that_passed_and_came_back_is_news),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
