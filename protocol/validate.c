// The parsing half of setting.h.

#include <math.h>
#include <string.h>

#include "protocol/name.h"
#include "protocol/score.h"
#include "protocol/setting.h"

enum { NUMBERS_MAX = 3072, SECONDS_MAX = 100000000 };
static const char SEPARATORS[] = ", \t\r\n";

typedef struct {
    KeyId id;
    const Key *key;
    Source source;
    const Atom *next, *end;
    GError **error;
} Parser;

static bool refuse_missing(const Parser *parser)
{
    g_autofree char *usage = schema_usage(parser->id, parser->source == FROM_SCENE);
    return refuse(parser->error, "a value is missing; it takes %s", usage);
}

static bool find_choice(const char *const *choices, const char *word, int *index, GError **error)
{
    for (*index = 0; choices[*index]; ++*index)
        if (name_equal(choices[*index], word))
            return true;
    Nearest nearest = nearest_begin(word);
    for (int i = 0; choices[i]; i++)
        nearest_consider(&nearest, choices[i]);
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    g_autofree char *advice = g_strconcat("use one of ", list, NULL);
    return nearest_refuse(&nearest, "keyword", advice, error);
}

static bool check_finite(double number, GError **error)
{
    return isfinite(number) || refuse(error, "NaN and infinity are not values; send a number");
}

static bool fit_range(const Parser *parser, double *number)
{
    const Key *key = parser->key;
    if (key->rule == RULE_ABOVE_ZERO && (float)*number <= 0)
        return refuse(parser->error, "it must be above 0: the rolloff is a ratio to this distance, "
                                     "so 0 would make the level 0/0 at the source and 0 elsewhere");
    if (parser->source == FROM_SCENE && (*number < key->min || *number > key->max))
        return refuse(parser->error, "%g is outside the range %g to %g", *number, key->min,
                      key->max);
    if (parser->source == FROM_SCENE && key->type == TYPE_INTEGER && *number != round(*number))
        return refuse(parser->error, "%g is not a whole number", *number);
    *number = CLAMP(key->type == TYPE_INTEGER ? round(*number) : *number, key->min, key->max);
    return true;
}

// The next item of a list in one text, as a copy in `item`. False after the last.
static bool next_item(const char **text, char item[NAME_LENGTH_MAX + 2])
{
    *text += strspn(*text, SEPARATORS);
    size_t length = strcspn(*text, SEPARATORS), kept = MIN(length, NAME_LENGTH_MAX + 1);
    memcpy(item, *text, kept);
    item[kept] = '\0';
    *text += length;
    return length > 0;
}

static bool begins_with_number(const Atom *atom)
{
    char *end = NULL;
    if (atom->type == ATOM_TEXT)
        g_ascii_strtod(atom->text + strspn(atom->text, SEPARATORS), &end);
    return atom->type != ATOM_TEXT || strchr(SEPARATORS, *end);
}

static bool has_decimal_comma(const char *text)
{
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++)
        if (comma > text && g_ascii_isdigit(comma[-1]) && g_ascii_isdigit(comma[1]))
            return true;
    return false;
}

static bool refuse_surplus(const Parser *parser, const char *text)
{
    return refuse(parser->error, "\"%.80s\" is too many numbers; it takes %s%s", text,
                  parser->key->arguments,
                  has_decimal_comma(text) ? ". Write a decimal with a point, as in 0.5" : "");
}

// One atom is one number, or a text that lists several.
static bool gather_numbers(const Parser *parser, const Atom *atom, double *numbers, int *count)
{
    if (atom_to_number(atom, &numbers[*count]))
        return check_finite(numbers[(*count)++], parser->error);
    char item[NAME_LENGTH_MAX + 2];
    for (const char *rest = atom->text; next_item(&rest, item); ++*count) {
        if (!text_to_number(item, &numbers[*count]))
            return refuse(parser->error, "\"%s\" is not a number; it takes %s", item,
                          parser->key->arguments);
        if (*count == parser->key->most)
            return refuse_surplus(parser, atom->text);
        if (!check_finite(numbers[*count], parser->error))
            return false;
    }
    return true;
}

static bool check_directions(const double *numbers, int count, GError **error)
{
    for (int i = count > 3 ? 3 : 0; i < count; i += 3)
        if (fabs(numbers[i]) + fabs(numbers[i + 1]) + fabs(numbers[i + 2]) < 1e-30)
            return refuse(error, "0 0 0 is not a direction");
    return true;
}

static bool check_cone(const Parser *parser, double *numbers)
{
    if (numbers[2] > 1 && parser->source == FROM_SCENE)
        return refuse(parser->error, "OUTER_GAIN %g is outside the range 0 to 1", numbers[2]);
    numbers[2] = MIN(numbers[2], 1);
    return numbers[0] <= numbers[1] ||
           refuse(parser->error, "the inner cone is wider than the outer");
}

static bool check_rule(const Parser *parser, double *numbers, int count)
{
    GError **error = parser->error;
    switch (parser->key->rule) {
    case RULE_DIRECTIONS:
        return check_directions(numbers, count, error);
    case RULE_RISING:
        return count < 2 || numbers[0] <= numbers[1] ||
               refuse(error, "%g is above %g; give the lower one first", numbers[0], numbers[1]);
    case RULE_EXTENTS:
        for (int i = 3; i < MIN(count, 6); i++)
            if (numbers[i] < 0)
                return refuse(error, "a size cannot be negative, as %g is", numbers[i]);
        return true;
    case RULE_CONE:
        return count == 3 && check_cone(parser, numbers);
    case RULE_POLYGON:
        return count % 2 == 0 || refuse(error, "each corner is two numbers, and one is left over");
    default:
        return true;
    }
}

static Setting *take_numbers(Parser *parser)
{
    const Key *key = parser->key;
    double numbers[NUMBERS_MAX];
    int count = 0;
    while (parser->next < parser->end && count < key->most &&
           (count == 0 || begins_with_number(parser->next)))
        if (!gather_numbers(parser, parser->next++, numbers, &count))
            return NULL;
    if (count == 0 || count < key->fewest) {
        (void)refuse(parser->error, "it takes %s, and got %d number%s", key->arguments, count,
                     count == 1 ? "" : "s");
        return NULL;
    }
    for (int i = 0; i < count; i++)
        if (!fit_range(parser, &numbers[i]))
            return NULL;
    // A point's Z, and a rotation's pitch and roll, are 0 if left out.
    while (key->most == 3 && count < 3)
        numbers[count++] = 0;
    if (!check_rule(parser, numbers, count))
        return NULL;
    if (parser->id != KEY_DB)
        return setting_of_numbers(parser->id, numbers, count);
    // The two are views of one value, which is kept as the gain.
    return setting_of_numbers(KEY_GAIN, &(double){*numbers > -96 ? pow(10, *numbers / 20) : 0}, 1);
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
        return check_finite(number, error);
    }
    if (!find_choice(words, atom->text, &index, error))
        return false;
    *value = index % 2;
    return true;
}

static Setting *take_boolean(Parser *parser)
{
    const Atom *atom = parser->next++;
    double number;
    if (parser->source == FROM_SCENE && atom_to_number(atom, &number) && number != 0 &&
        number != 1) {
        (void)refuse(parser->error, "%g is neither yes nor no", number);
        return NULL;
    }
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
    return find_choice(choices, atom_to_text(atom, buffer), &index, parser->error)
               ? one_number(parser, index)
               : NULL;
}

static Setting *take_when(Parser *parser)
{
    const Atom *atom = parser->next++;
    double number;
    if (atom_to_number(atom, &number))
        return check_finite(number, parser->error) && fit_range(parser, &number)
                   ? one_number(parser, number)
                   : NULL;
    if (name_equal(atom->text, "beat") || name_equal(atom->text, "bar"))
        return one_number(parser, name_equal(atom->text, "bar") ? AT_BAR : AT_BEAT);
    (void)refuse(parser->error, "\"%.80s\" is not seconds, as in 0.5, or beat or bar", atom->text);
    return NULL;
}

static bool add_point_item(const Parser *parser, const Atom *item, double *numbers, int *count)
{
    double number;
    int shape;
    if (!atom_to_number(item, &number)) {
        if (*count == 0 || *count % 3)
            return refuse(parser->error, "\"%s\" is not a number; a point is X Y [SHAPE]",
                          item->text);
        if (!find_choice(POINT_SHAPES, item->text, &shape, parser->error))
            return false;
        numbers[*count - 1] = shape;
        return true;
    }
    if (*count == 3 * parser->key->most)
        return refuse(parser->error, "a curve may have at most %d points", parser->key->most);
    if (*count % 3 == 0 && *count && number < numbers[*count - 3])
        return refuse(parser->error, "X %g comes after X %g; give the points in rising order",
                      number, numbers[*count - 3]);
    numbers[(*count)++] = number;
    if (*count % 3 == 2)
        numbers[(*count)++] = POINT_LINEAR;
    return check_finite(number, parser->error) &&
           (fabs(number) <= 1e12 || refuse(parser->error, "%g is too large", number));
}

static Setting *take_points(Parser *parser)
{
    double numbers[NUMBERS_MAX];
    int count = 0;
    for (; parser->next < parser->end; parser->next++) {
        char buffer[ATOM_TEXT_SIZE], item[NAME_LENGTH_MAX + 2];
        for (const char *rest = atom_to_text(parser->next, buffer); next_item(&rest, item);)
            if (!add_point_item(parser, &TEXT_ATOM(item), numbers, &count))
                return NULL;
    }
    if (count && count % 3 == 0)
        return setting_of_numbers(parser->id, numbers, count);
    (void)refuse(parser->error, "a point is X Y [SHAPE], and the last has no Y. Write a decimal "
                                "with a point, as in 0.5");
    return NULL;
}

static bool check_word(const Parser *parser, char *name)
{
    name_normalise(name);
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

static bool add_names(const Parser *parser, const Atom *atom, GPtrArray *names)
{
    char buffer[ATOM_TEXT_SIZE], item[NAME_LENGTH_MAX + 2];
    for (const char *rest = atom_to_text(atom, buffer); next_item(&rest, item);) {
        // Each name of a list may have quotes of its own.
        char *name = g_strstrip(g_strdelimit(item, "\"", ' '));
        if (!check_word(parser, name))
            return false;
        if (g_ptr_array_find_with_equal_func(names, name, name_equal_func, NULL))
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
    switch (key->type) {
    case TYPE_NUMBERS:
    case TYPE_INTEGER:
        return take_numbers(parser);
    case TYPE_BOOLEAN:
    case TYPE_BUTTON:
        return take_boolean(parser);
    case TYPE_CHOICE:
        return take_choice(parser);

    case TYPE_POINTS:
        return take_points(parser);
    case TYPE_NAMES:
        return take_names(parser, is_alone ? parser->end : parser->next + 1);
    case TYPE_MESSAGE:
        return take_message_text(parser);
    case TYPE_AT:
        return take_at(parser);
    default:
        return take_word(parser);
    }
}

static bool take_timing(Parser *parser, Setting *setting)
{
    char buffer[ATOM_TEXT_SIZE];
    if (parser->key->timing == TIMING_NONE || parser->next == parser->end)
        return true;
    if (!atom_to_number(parser->next, &setting->seconds))
        return refuse(parser->error, "\"%.80s\" is not a time in seconds, as in 0.5",
                      parser->next->text);
    if (!check_finite(setting->seconds, parser->error))
        return false;
    setting->seconds = CLAMP(setting->seconds, 0, SECONDS_MAX);
    if (++parser->next == parser->end || parser->key->timing != TIMING_SECONDS_SHAPE)
        return true;
    int shape;
    if (!find_choice(FADE_SHAPES, atom_to_text(parser->next++, buffer), &shape, parser->error))
        return false;
    setting->shape = shape;
    return true;
}

Setting *setting_take(KeyId key, const Atom **atoms, const Atom *end, Source source, GError **error)
{
    Parser parser = {key, &KEYS[key], source, *atoms, end, error};
    Setting *setting = take_value(&parser, false);
    *atoms = parser.next;
    return setting;
}

Setting *setting_parse(KeyId key, const Atom *atoms, int count, Source source, GError **error)
{
    Parser parser = {key, &KEYS[key], source, atoms, count ? atoms + count : atoms, error};
    g_autoptr(Setting) setting = take_value(&parser, true);
    if (!setting || !take_timing(&parser, setting))
        return NULL;
    if (parser.next == parser.end)
        return g_steal_pointer(&setting);
    g_autofree char *usage = schema_usage(key, false);
    char buffer[ATOM_TEXT_SIZE];
    (void)refuse(error, "\"%.80s\" is one argument too many; it takes %s",
                 atom_to_text(parser.next, buffer), *usage ? usage : "none");
    return NULL;
}
