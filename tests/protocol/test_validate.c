#include <math.h>

#include "protocol/schema/validate.h"
#include "tests/support/text.h"

static Setting *parse(KeyId key, const char *text, ValueSource source, GError **error)
{
    return setting_parse(key, &TEXT_ATOM(text), 1, source, error);
}

static void assert_number(KeyId key, const char *text, ValueSource source, double expected)
{
    g_autoptr(Setting) setting = parse(key, text, source, NULL);
    assert_true(setting && setting->numbers[0] == expected);
}

TEST(values_have_many_spellings)
{
    assert_number(KEY_LOOP, "On", FROM_SCENE, 1);
    assert_number(KEY_LOOP, "false", FROM_SCENE, 0);
    assert_number(KEY_ROLLOFF, "LINEAR", FROM_SCENE, ROLLOFF_LINEAR);
    assert_number(KEY_STREAM, "0", FROM_SCENE, SWITCH_NO);
    assert_number(KEY_OFFSET, "random", FROM_SCENE, THE_WORD);
    assert_number(KEY_POSITION, "-4, 5", FROM_SCENE, -4);
}

TEST(messages_are_clamped)
{
    assert_number(KEY_PITCH, "99", FROM_MESSAGE, 24);
    assert_number(KEY_PITCH, "-99", FROM_MESSAGE, -48);
    assert_number(KEY_MAX_INSTANCES, "2.6", FROM_MESSAGE, 3);
}

TEST(bad_scene_values_are_refused_with_the_cause)
{
    static const struct {
        KeyId key;
        const char *text, *cause;
    } cases[] = {
        {KEY_PITCH, "99", "range -48 to 24"},
        {KEY_GAIN, "0,5", "with a point"},
        {KEY_GAIN, "nan", "NaN"},
        {KEY_POSITION, "1 inf 3", "infinity"},
        {KEY_MIN_DISTANCE, "0", "above 0"},
        {KEY_ROLLOFF, "liner", "\"linear\"?"},
        {KEY_FORWARD, "0 0 0", "direction"},
        {KEY_INTERVAL, "5 2", "lower one first"},
        {KEY_LOOP, "2", "neither"},
        {KEY_POINTS, "1 0, 0 1", "rising"},
        {KEY_POINTS, "0 0, 1", "no Y"},
        {KEY_SPHERE, "0 0 0 -1", "negative"},
        {KEY_BUS, "a/b", "'/'"},
        {KEY_TAGS, "a b c d e f g h i j k l m n o p q", "at most"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(parse(cases[i].key, cases[i].text, FROM_SCENE, &error));
        assert_refusal(&error, cases[i].cause);
    }
}

TEST(a_gain_takes_a_time_and_a_shape)
{
    Atom atoms[] = {FLOAT_ATOM(0.5), INTEGER_ATOM(2), TEXT_ATOM("db"), INTEGER_ATOM(1)};
    g_autoptr(Setting) fade = setting_parse(KEY_GAIN, atoms, 3, FROM_MESSAGE, NULL);
    assert_true(fade && fade->numbers[0] == 0.5 && fade->seconds == 2 && fade->shape == FADE_DB);
    assert_null(setting_parse(KEY_GAIN, atoms, 4, FROM_MESSAGE, NULL));
    atoms[1] = DOUBLE_ATOM(NAN);
    assert_null(setting_parse(KEY_GAIN, atoms, 2, FROM_MESSAGE, NULL));
}

TEST(every_default_is_valid_and_reads_back)
{
    for (KeyId key = 0; key < KEY_COUNT; key++) {
        if (!KEYS[key].initial)
            continue;
        g_autoptr(Setting) initial = parse(key, KEYS[key].initial, FROM_SCENE, NULL);
        assert_non_null(initial);
        g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
        setting_append_atoms(setting_default(key), ATOM_DOUBLE, atoms);
        g_autoptr(Setting) again =
            setting_parse(initial->key, (Atom *)atoms->data, (int)atoms->len, FROM_MESSAGE, NULL);
        assert_true(setting_equal(initial, again));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_have_many_spellings),
        cmocka_unit_test(messages_are_clamped),
        cmocka_unit_test(bad_scene_values_are_refused_with_the_cause),
        cmocka_unit_test(a_gain_takes_a_time_and_a_shape),
        cmocka_unit_test(every_default_is_valid_and_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
