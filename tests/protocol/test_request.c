#include <stdlib.h>

#include "protocol/schema/help.h"
#include "protocol/schema/request.h"
#include "protocol/text/score.h"
#include "tests/support/text.h"

// Of the request, only what it owns outlasts the call.
static bool parse_line(Request *request, const char *line, GError **error)
{
    g_autofree char *text = g_strdup(line);
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    Message message;
    assert_true(score_split_message(text, atoms, &message, NULL));
    return request_parse(request, &message, FROM_MESSAGE, error);
}

TEST(an_address_gives_kind_name_and_key)
{
    static const struct {
        const char *line, *name;
        Kind kind;
        KeyId key;
        bool is_query;
    } cases[] = {
        {"/Emitter/7.0/GAIN 0.5", "7", KIND_EMITTER, KEY_GAIN, false},
        {"/sound/steps/grass1/db", "steps/grass1", KIND_SOUND, KEY_DB, true},
        {"/param/rain 1 2", "rain", KIND_PARAM, KEY_VALUE, false},
        {"/cue/go", "go", KIND_CUE, KEY_FIRE, false},
        {"/emitter/torch*/stop", "torch*", KIND_EMITTER, KEY_STOP, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Request request;
        assert_true(parse_line(&request, cases[i].line, NULL));
        assert_string_equal(request.name, cases[i].name);
        assert_int_equal(request.kind, cases[i].kind);
        assert_int_equal(request.key, cases[i].key);
        assert_int_equal(!request.setting, cases[i].is_query);
        request_clear(&request);
    }
}

TEST(a_spawn_takes_a_position_and_keys)
{
    Request request;
    assert_true(parse_line(&request, "/play fire 1 2 3 tags \"world hot\" loop 1", NULL));
    assert_string_equal(request.setting->words[0], "fire");
    assert_true(settings_find(request.overrides, KEY_POSITION)->numbers[2] == 3);
    assert_string_equal(settings_find(request.overrides, KEY_TAGS)->words[1], "hot");
    assert_true(settings_find(request.overrides, KEY_LOOP)->numbers[0] == 1);
    request_clear(&request);
}

TEST(refusals_give_the_cause)
{
    static const char *const cases[][2] = {
        {"//gain 1", "1.1's"},
        {"/emitter//gain", "1.1's"},
        {"/*/a/gain", "one kind"},
        {"/", "one kind"},
        {"/emitter/a/resum 1 1", "lists them"},
        {"/tag/a/underwax", "lists them"},
        {"/undreway", "lists them"},
        {"play x", "begins with '/'"},
        {"/emiter/a/stop", "\"emitter\"?"},
        {"/emitter/a/gian 1", "\"gain\"?"},
        {"/emitter/a", "key is missing"},
        {"/emitter/a/level 1", "read-only"},
        {"/sound/a/file x.wav", "scene only"},
        {"/output/ceiling 0", "scene only"},
        {"/play a file x.wav", "unknown"},
        {"/play a tags world hot", "several tags go in one string"},
        {"/emitter/*/spawn a", "wildcards"},
        {"/status/* 1", "only a query"},
        {"/event/beat", "only the server"},
        {"/at 1 /bus/a/gain x", "/bus/a/gain: "},
        {"/emitter/[a/stop", "not close"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Request request;
        GError *error = NULL;
        assert_false(parse_line(&request, cases[i][0], &error));
        assert_refusal(&error, cases[i][1]);
        request_clear(&request);
    }
    assert_true(address_is_ours("/play"));
    assert_false(address_is_ours("/sensor/1"));
}

TEST(every_key_is_found_by_its_name_and_has_help)
{
    char *help;
    size_t size;
    FILE *out = open_memstream(&help, &size);
    assert_true(help_print_topic(out, "reference", NULL));
    assert_false(help_print_topic(out, "nonsense", NULL));
    fclose(out);
    for (KeyId key = 0; key < KEY_COUNT; key++) {
        if (!KEYS[key].is_for_dumps)
            assert_contains(help, KEYS[key].help);
        for (Kind kind = 0; kind < KIND_COUNT; kind++) {
            KeyId found;
            if (key_belongs(key, kind))
                assert_true(schema_find_key(kind, KEYS[key].name, false, &found, NULL) &&
                            found == key);
        }
    }
    const char *const for_dumps[] = {"/resume", "/underway", "/due", "/emitter/NAME/scatter"};
    for (size_t i = 0; i < G_N_ELEMENTS(for_dumps); i++)
        assert_null(strstr(help, for_dumps[i]));
    free(help);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_gives_kind_name_and_key),
        cmocka_unit_test(a_spawn_takes_a_position_and_keys),
        cmocka_unit_test(refusals_give_the_cause),
        cmocka_unit_test(every_key_is_found_by_its_name_and_has_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
