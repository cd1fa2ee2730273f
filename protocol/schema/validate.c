#include "protocol/schema/validate.h"

#include <string.h>

#include "protocol/osc/pattern.h"
#include "protocol/schema/validate_numbers.h"
#include "protocol/text/score.h"

enum { SECONDS_MAX = 100000000, LABEL_CHARACTERS_MAX = 128 };

static bool refuse_missing(const Parser *parser)
{
    g_autofree char *usage = schema_usage(parser->id, parser->source == FROM_SCENE);
    return refuse(parser->error, "a value is missing; it takes %s", usage);
}

static Setting *one_number(const Parser *parser, double number)
{
    return setting_of_numbers(parser->id, &number, 1);
}

static bool read_boolean(const Atom *atom, bool *value, GError **error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", NULL};
    double number;
    int index;
    if (atom_to_number(atom, &number)) {
        *value = number > 0;
        return parser_check_finite(number, error);
    }
    if (!parser_find_choice(words, atom->text, &index, error))
        return false;
    *value = index % 2;
    return true;
}

static Setting *take_boolean(Parser *parser)
{
    const Atom *atom = parser->next++;
    double number;
    if (parser->source == FROM_SCENE && atom_to_number(atom, &number) && number != 0 && number != 1)
        return refuse_null(parser->error, "%g is neither yes nor no", number);
    bool value;
    return read_boolean(atom, &value, parser->error) ? one_number(parser, value) : NULL;
}

static Setting *take_choice(Parser *parser)
{
    const Atom *atom = parser->next++;
    const char *const *choices = parser->key->choices;
    bool value;
    if (!strcmp(choices[SWITCH_YES], "yes") && read_boolean(atom, &value, NULL))
        return one_number(parser, value ? SWITCH_YES : SWITCH_NO);
    char buffer[ATOM_TEXT_SIZE];
    int index;
    return parser_find_choice(choices, atom_to_text(atom, buffer), &index, parser->error)
               ? one_number(parser, index)
               : NULL;
}

static Setting *take_when(Parser *parser)
{
    const Atom *atom = parser->next++;
    double number;
    if (atom_to_number(atom, &number))
        return parser_check_finite(number, parser->error) && parser_fit_range(parser, &number)
                   ? one_number(parser, number)
                   : NULL;
    if (name_equal(atom->text, "beat") || name_equal(atom->text, "bar"))
        return one_number(parser, name_equal(atom->text, "bar") ? AT_BAR : AT_BEAT);
    return refuse_null(parser->error, "\"%.80s\" is not seconds, as in 0.5, or beat or bar",
                       atom->text);
}

static Setting *take_param_choice(Parser *parser)
{
    Setting *setting = one_number(parser, 0);
    setting->choice = g_strdup(parser->next++->text);
    name_normalise(setting->choice);
    return setting;
}

static bool check_word(const Parser *parser, char *name)
{
    name_normalise(name);
    if (parser->key->takes_patterns && pattern_has_wildcard(name) &&
        strlen(name) <= NAME_LENGTH_MAX)
        return pattern_check(name, parser->error);
    return name_check(name, parser->key->refers == KIND_SOUND, parser->error);
}

static Setting *take_word(Parser *parser)
{
    char buffer[ATOM_TEXT_SIZE];
    g_autoptr(Setting) setting = setting_of_word(parser->id, atom_to_text(parser->next++, buffer));
    char *word = setting->words[0];
    ValueType type = parser->key->type;
    if (type == TYPE_PATH || parser->key->refers == KIND_SOUND)
        g_strdelimit(word, "\\", '/');
    bool is_valid = type == TYPE_TEXT || type == TYPE_PATH ? *word || refuse_missing(parser)
                                                           : check_word(parser, word);
    return is_valid ? g_steal_pointer(&setting) : NULL;
}

static Setting *take_label(Parser *parser)
{
    char buffer[ATOM_TEXT_SIZE];
    g_autofree char *text = g_utf8_make_valid(atom_to_text(parser->next++, buffer), -1);
    if (g_utf8_strlen(text, -1) > LABEL_CHARACTERS_MAX)
        *g_utf8_offset_to_pointer(text, LABEL_CHARACTERS_MAX) = '\0';
    return setting_of_word(parser->id, text);
}

static bool add_names(const Parser *parser, const Atom *atom, GPtrArray *names)
{
    char buffer[ATOM_TEXT_SIZE], item[NAME_LENGTH_MAX + 2];
    for (const char *rest = atom_to_text(atom, buffer); parser_next_item(&rest, item);) {
        // Each name of a list may have quotes of its own.
        char *name = g_strstrip(g_strdelimit(item, "\"", ' '));
        if (!check_word(parser, name))
            return false;
        if (parser->key->rule == RULE_WORDS && parser_begins_with_number(&TEXT_ATOM(name)))
            return refuse(parser->error, "%s is a number already; give each choice a word", name);
        if (!parser->key->gap && !parser->key->keeps_twins &&
            g_ptr_array_find_with_equal_func(names, name, name_equal_func, NULL))
            continue;
        if ((int)names->len == parser->key->most)
            return refuse(parser->error, "it takes at most %d names", parser->key->most);
        g_ptr_array_add(names, g_strdup(name));
    }
    return true;
}

static Setting *take_names(Parser *parser, const Atom *end)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    while (parser->next < end)
        if (!add_names(parser, parser->next++, names))
            return NULL;
    Setting *setting = setting_of_numbers(parser->id, NULL, 0);
    setting->count = (int)names->len;
    g_ptr_array_add(names, NULL);
    setting->words = (char **)g_ptr_array_free(g_steal_pointer(&names), FALSE);
    return setting;
}

static Setting *with_message(Setting *setting, const Message *message)
{
    setting->message = message_copy(message);
    return setting;
}

static Setting *take_message_text(Parser *parser)
{
    g_autofree char *text = g_strdup(parser->next++->text);
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    Message message;
    if (!score_split_message(text, atoms, &message, parser->error))
        return NULL;
    return with_message(setting_of_numbers(parser->id, NULL, 0), &message);
}

static Message take_rest(Parser *parser, const char *address)
{
    Message rest = {address, (int)(parser->end - parser->next), parser->next};
    parser->next = parser->end;
    return rest;
}

static Setting *take_at(Parser *parser)
{
    g_autoptr(Setting) setting = take_when(parser);
    if (!setting)
        return NULL;
    if (parser->next == parser->end || parser->next->type != ATOM_TEXT) {
        refuse_missing(parser);
        return NULL;
    }
    Message later = take_rest(parser, parser->next++->text);
    return with_message(g_steal_pointer(&setting), &later);
}

static Setting *take_anything(Parser *parser)
{
    Message rest = take_rest(parser, "");
    return with_message(setting_of_numbers(parser->id, NULL, 0), &rest);
}

// A list of names among other values is one atom; by itself it may be many.
static Setting *take_value(Parser *parser, bool is_alone)
{
    const Key *key = parser->key;
    if (key->type == TYPE_ANYTHING)
        return take_anything(parser);
    if (key->type == TYPE_NOTHING || (key->type == TYPE_BUTTON && parser->next == parser->end))
        return setting_of_numbers(parser->id, NULL, 0);
    if (parser->next == parser->end) {
        refuse_missing(parser);
        return NULL;
    }
    if (key->word && parser->next->type == ATOM_TEXT && name_equal(parser->next->text, key->word)) {
        parser->next++;
        return one_number(parser, THE_WORD);
    }
    if (key->takes_choice && !parser_begins_with_number(parser->next))
        return take_param_choice(parser);
    switch (key->type) {
    case TYPE_NUMBERS:
    case TYPE_INTEGER:
        return parser_take_numbers(parser);
    case TYPE_BOOLEAN:
    case TYPE_BUTTON:
        return take_boolean(parser);
    case TYPE_CHOICE:
        return take_choice(parser);
    case TYPE_POINTS:
        return parser_take_points(parser);
    case TYPE_NAMES:
        return take_names(parser, is_alone ? parser->end : parser->next + 1);
    case TYPE_MESSAGE:
        return take_message_text(parser);
    case TYPE_AT:
        return take_at(parser);
    default:
        return key->rule == RULE_LABEL ? take_label(parser) : take_word(parser);
    }
}

static bool take_joint(Parser *parser, Setting *setting)
{
    char buffer[ATOM_TEXT_SIZE];
    int joint;
    if (!parser_find_choice(JOINTS, atom_to_text(parser->next++, buffer), &joint, parser->error))
        return false;
    setting->joint = joint;
    return true;
}

static bool take_timing(Parser *parser, Setting *setting)
{
    char buffer[ATOM_TEXT_SIZE];
    if (parser->key->timing == TIMING_NONE || parser->next == parser->end)
        return true;
    if (parser->key->timing == TIMING_JOINT)
        return take_joint(parser, setting);
    if (!atom_to_number(parser->next, &setting->seconds))
        return refuse(parser->error, "\"%.80s\" is not a time in seconds, as in 0.5",
                      parser->next->text);
    if (!parser_check_finite(setting->seconds, parser->error))
        return false;
    setting->seconds = CLAMP(setting->seconds, 0, SECONDS_MAX);
    if (++parser->next == parser->end || parser->key->timing != TIMING_SECONDS_SHAPE)
        return true;
    int shape;
    if (!parser_find_choice(FADE_SHAPES, atom_to_text(parser->next++, buffer), &shape,
                            parser->error))
        return false;
    setting->shape = shape;
    return true;
}

Setting *setting_take(KeyId key, const Atom **atoms, const Atom *end, ValueSource source,
                      GError **error)
{
    Parser parser = {key, &KEYS[key], source, *atoms, end, error};
    Setting *setting = take_value(&parser, false);
    *atoms = parser.next;
    return setting;
}

Setting *setting_parse(KeyId key, const Atom *atoms, int count, ValueSource source, GError **error)
{
    Parser parser = {key, &KEYS[key], source, atoms, count ? atoms + count : atoms, error};
    g_autoptr(Setting) setting = take_value(&parser, true);
    if (!setting || !take_timing(&parser, setting))
        return NULL;
    if (parser.next == parser.end)
        return g_steal_pointer(&setting);
    g_autofree char *usage = schema_usage(key, false);
    char buffer[ATOM_TEXT_SIZE];
    return refuse_null(error, "\"%.80s\" is one argument too many; it takes %s",
                       atom_to_text(parser.next, buffer), *usage ? usage : "none");
}

const Setting *setting_default(KeyId key)
{
    static Setting *defaults[KEY_COUNT];
    key = key_stem(key);
    if (KEYS[key].initial && g_once_init_enter(&defaults[key]))
        g_once_init_leave(&defaults[key],
                          setting_parse(key, &TEXT_ATOM(KEYS[key].initial), 1, FROM_SCENE, NULL));
    return defaults[key];
}
