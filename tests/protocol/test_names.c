#include "protocol/osc/endpoint.h"
#include "protocol/text/name.h"
#include "protocol/text/printable.h"
#include "tests/support/text.h"

TEST(names_ignore_case_and_a_point_zero)
{
    g_autoptr(GHashTable) table = name_table_new(NULL);
    g_hash_table_add(table, "Torch");
    assert_true(g_hash_table_contains(table, "tORCH"));
    char whole[] = "-7.00", fraction[] = "7.01";
    name_normalise(whole);
    name_normalise(fraction);
    assert_string_equal(whole, "-7");
    assert_string_equal(fraction, "7.01");
    assert_true(name_check("steps/grass", true, NULL));
    assert_false(name_check("steps/grass", false, NULL));
    assert_false(name_check("a\nb", true, NULL));
}

TEST(only_a_near_name_is_suggested)
{
    Nearest nearest = nearest_begin("grass1");
    nearest_consider(&nearest, "thunder");
    assert_null(nearest.best);
    nearest_consider(&nearest, "steps/grass1");
    assert_string_equal(nearest.best, "steps/grass1");
}

TEST(endpoints_have_four_forms)
{
    static const char *const good[][2] = {{"stage.local:90", "stage.local"},
                                          {"[::1]:90", "::1"},
                                          {":90", "127.0.0.1"},
                                          {"90", "127.0.0.1"}};
    static const char *const bad[] = {"", "host", "host:", "::1:90", "[::1]", "a:65536", "a:-1"};
    Endpoint endpoint;
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
        assert_true(endpoint_parse(&endpoint, good[i][0], NULL));
        assert_string_equal(endpoint.host, good[i][1]);
        assert_int_equal(endpoint.port, 90);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_false(endpoint_parse(&endpoint, bad[i], NULL));
}

TEST(printable_text_keeps_letters_and_loses_controls)
{
    char text[] = "é\n\x1B[0m\xC2\x9B°";
    assert_string_equal(make_printable(text), "é?"
                                              "?[0m?"
                                              "?°");
}

TEST(names_ignore_how_accents_are_stored)
{
    static const char *const pairs[][2] = {
        {"Caf\u00E9/1", "cafe\u0301/1"},
        {"\u304C", "\u304B\u3099"},
        {"\uD55C", "\u1112\u1161\u11AB"},
        {"\u1EC7", "e\u0302\u0323"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        assert_true(name_equal(pairs[i][0], pairs[i][1]) && name_equal(pairs[i][1], pairs[i][0]));
        assert_true(name_hash(pairs[i][0]) == name_hash(pairs[i][1]));
    }
    assert_false(name_equal("cafe", "cafe\u0301"));
    assert_false(name_equal("caf\u00E8", "cafe\u0301"));
    assert_true(name_equal("caf\xE9", "CAF\xE9")); // Latin-1
    assert_false(name_equal("caf\xE9", "caf\u00E9"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_ignore_case_and_a_point_zero),
        cmocka_unit_test(names_ignore_how_accents_are_stored),
        cmocka_unit_test(only_a_near_name_is_suggested),
        cmocka_unit_test(endpoints_have_four_forms),
        cmocka_unit_test(printable_text_keeps_letters_and_loses_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
