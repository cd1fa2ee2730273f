#include <math.h>

#include "protocol/text/score.h"
#include "tests/support/text.h"

static bool open_text(Score *score, const char *text, GError **error)
{
    char *path = write_text_file(text);
    bool is_open = score_open(score, path, error);
    remove_text_file(path);
    return is_open;
}

static ScoreLine *line_at(Score *score, guint index)
{
    return &g_array_index(score->lines, ScoreLine, index);
}

TEST(lines_come_in_order_of_time_then_place)
{
    Score score;
    assert_true(open_text(&score, "\xEF\xBB\xBF# a\r\n2 /c\r\n\n  1 /a ; b\r1 /b", NULL));
    assert_int_equal(score.lines->len, 3);
    for (int i = 0; i < 3; i++) {
        Message message;
        assert_true(score_parse(&score, line_at(&score, i), &message, NULL));
        assert_int_equal(line_at(&score, i)->number, ((int[]){4, 5, 2})[i]);
        assert_int_equal(message.address[1], 'a' + i);
        assert_int_equal(message.count, 0);
    }
    score_close(&score);
}

TEST(bad_lines_and_later_versions_are_refused)
{
    static const char *const causes[] = {"its time", "its time", "not closed", "no address"};
    Score score;
    GError *error = NULL;
    assert_true(open_text(&score, "/play a\n-1 /a\n1 /a \"b\n2\n", NULL));
    for (guint i = 0; i < G_N_ELEMENTS(causes); i++) {
        assert_false(score_parse(&score, line_at(&score, i), &(Message){0}, &error));
        assert_refusal(&error, causes[i]);
    }
    score_close(&score);
    assert_false(open_text(&score, SCORE_HEADER "2\n", &error));
    assert_refusal(&error, "later earfield");
}

TEST(random_messages_read_back)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(2);
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    for (int round = 0; round < 5000; round++) {
        char text[8] = "";
        for (int i = g_rand_int_range(dice, 0, 7); i-- > 0;)
            text[i] = "a \"\\#;,\xC3"[g_rand_int_range(dice, 0, 8)];
        double real = ldexp(g_rand_double_range(dice, -1, 1), g_rand_int_range(dice, -40, 60));
        g_autoptr(GString) line = g_string_new(NULL);
        score_append_message(
            line, &MESSAGE("/a b", TEXT_ATOM(text), DOUBLE_ATOM(real), FLOAT_ATOM(real)));
        Message again;
        double number;
        assert_true(score_split_message(line->str, atoms, &again, NULL));
        assert_int_equal(again.count, 3);
        assert_string_equal(again.address, "/a b");
        assert_string_equal(again.atoms[0].text, text);
        assert_true(atom_to_number(&again.atoms[1], &number) && number == real);
        assert_true(atom_to_number(&again.atoms[2], &number) && (float)number == (float)real);
    }
}

TEST(text_cannot_begin_a_line)
{
    g_autoptr(GString) line = g_string_new(NULL);
    score_append_line(line, 1.5, &MESSAGE("/a", TEXT_ATOM("b\n0 /server/panic")));
    assert_string_equal(line->str, "1.5 /a \"b 0 /server/panic\"\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_come_in_order_of_time_then_place),
        cmocka_unit_test(bad_lines_and_later_versions_are_refused),
        cmocka_unit_test(random_messages_read_back),
        cmocka_unit_test(text_cannot_begin_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
