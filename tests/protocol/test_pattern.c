#include <fnmatch.h>

#include "protocol/osc/pattern.h"
#include "tests/support/text.h"

// Each as OSC and as fnmatch() spell it. The first four are plain characters.
static const char *const TOKENS[][2] = {
    {"a", "a"}, {"B", "B"},         {"c", "c"},       {"/", "/"},       {"*", "*"},
    {"?", "?"}, {"[a-b]", "[a-b]"}, {"[!a]", "[!a]"}, {"[Ac]", "[Ac]"}, {"{a,bc}", "@(a|bc)"},
};

static bool reference_matches(const char *glob, const char *text)
{
    // glibc mishandles an extended group after '*', so each choice is tried by itself.
    const char *group = g_strrstr(glob, "@(a|bc)");
    if (!group)
        return !fnmatch(glob, text, FNM_PATHNAME | FNM_CASEFOLD);
    int before = (int)(group - glob);
    g_autofree char *first = g_strdup_printf("%.*sa%s", before, glob, group + 7);
    g_autofree char *second = g_strdup_printf("%.*sbc%s", before, glob, group + 7);
    return reference_matches(first, text) || reference_matches(second, text);
}

TEST(random_patterns_agree_with_fnmatch)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    int matches = 0;
    for (int round = 0; round < 100000; round++) {
        char pattern[64] = "", glob[64] = "", text[8] = "";
        for (int i = g_rand_int_range(dice, 0, 6); i > 0; i--) {
            int token = g_rand_int_range(dice, 0, G_N_ELEMENTS(TOKENS));
            g_strlcat(pattern, TOKENS[token][0], sizeof pattern);
            g_strlcat(glob, TOKENS[token][1], sizeof glob);
        }
        for (int i = g_rand_int_range(dice, 0, 6); i > 0; i--)
            g_strlcat(text, TOKENS[g_rand_int_range(dice, 0, 4)][0], sizeof text);
        bool expected = reference_matches(glob, text);
        if (pattern_matches(pattern, text) != expected)
            fail_msg("\"%s\" against \"%s\"", pattern, text);
        matches += expected;
    }
    assert_true(matches > 2000);
}

// OSC 1.0: "in ASCII collating sequence", where _ lies between Z and a.
TEST(ranges_follow_ascii)
{
    assert_true(pattern_matches("[A-z]", "_"));
    assert_false(pattern_matches("[0-Z]", "_"));
    assert_true(pattern_matches("[0-Z]", "q"));
    assert_true(pattern_matches("[X-b][X-b]", "yA"));
    assert_false(pattern_matches("[X-b]", "m"));
    assert_true(pattern_matches("[a-Z]", "m"));
    assert_true(pattern_matches("[a-][a!]", "-!"));
}

TEST(an_accented_letter_is_one_character_however_it_is_stored)
{
    static const char *const patterns[] = {
        "for\u00EAt*",         "fore\u0302t*",          "for?t_?",
        "*[\u00E9e\u0302]t_1", "for[\u00E0-\u00FF]t_1", "{fore\u0302t,mer}_1"};
    static const char *const texts[] = {"for\u00EAt_1", "fore\u0302t_1"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(patterns); j++)
            assert_true(pattern_matches(patterns[j], texts[i]));
        assert_false(pattern_matches("fore*", texts[i]));
        assert_false(pattern_matches("for??t_1", texts[i]));
        assert_false(pattern_matches("for[!\u00EA]t_1", texts[i]));
    }
    assert_true(pattern_covers("/emitter/fore\u0302t", "/emitter/for\u00EAt/gain"));
    assert_true(pattern_matches("caf?", "caf\xE9"));
}

TEST(many_stars_do_not_backtrack)
{
    g_autofree char *text = g_strnfill(400, 'a');
    assert_false(pattern_matches("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b", text));
}

TEST(a_folder_covers_what_is_in_it)
{
    assert_true(pattern_covers("/event", "/event/beat"));
    assert_true(pattern_covers("/", "/event/beat"));
    assert_true(pattern_covers("/emitter/t*", "/emitter/torch/gain"));
    assert_false(pattern_covers("/even", "/event/beat"));
}

TEST(open_and_overlong_patterns_are_refused)
{
    g_autofree char *overlong = g_strnfill(PATTERN_LENGTH_MAX + 1, '*');
    assert_false(pattern_check(overlong, NULL));
    assert_true(pattern_check(overlong + 1, NULL));
    assert_false(pattern_check("a[b", NULL));
    assert_false(pattern_check("{a,b", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_patterns_agree_with_fnmatch),
        cmocka_unit_test(ranges_follow_ascii),
        cmocka_unit_test(an_accented_letter_is_one_character_however_it_is_stored),
        cmocka_unit_test(many_stars_do_not_backtrack),
        cmocka_unit_test(a_folder_covers_what_is_in_it),
        cmocka_unit_test(open_and_overlong_patterns_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
