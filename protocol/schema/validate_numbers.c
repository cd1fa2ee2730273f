#include "protocol/schema/validate_numbers.h"

#include <math.h>
#include <string.h>

enum { NUMBERS_MAX = 3072 };

bool parser_check_finite(double number, GError **error)
{
    return isfinite(number) || refuse(error, "NaN and infinity are not values; send a number");
}

bool parser_fit_range(const Parser *parser, double *number)
{
    const Key *key = parser->key;
    if (key->rule == RULE_ABOVE_ZERO && (float)*number <= 0)
        return refuse(parser->error, "it must be above 0: the rolloff is a ratio to this distance, "
                                     "so 0 would make the level 0/0 at the source and 0 elsewhere");
    if (parser->source == FROM_SCENE && (*number < key->min || *number > key->max))
        return refuse(parser->error, "%.15g is outside the range %.15g to %.15g", *number, key->min,
                      key->max);
    if (parser->source == FROM_SCENE && key->type == TYPE_INTEGER && *number != round(*number))
        return refuse(parser->error, "%.15g is not a whole number", *number);
    *number = CLAMP(key->type == TYPE_INTEGER ? round(*number) : *number, key->min, key->max);
    return true;
}

bool parser_begins_with_number(const Atom *atom)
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

// The usage of a list does not show how long it may be.
static bool check_list_has_room(const Parser *parser, int count)
{
    return count < parser->key->most || !g_str_has_suffix(parser->key->arguments, "...") ||
           refuse(parser->error, "it takes at most %d numbers, as %s", parser->key->most,
                  parser->key->arguments);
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
        return parser_check_finite(numbers[(*count)++], parser->error);
    // It is most often one number, so 0,5 is far more likely to be a half than a range.
    if (parser->id == KEY_REPEAT && has_decimal_comma(atom->text) && !strchr(atom->text, '.'))
        return refuse(parser->error,
                      "\"%.80s\" could be one number or two. Write a decimal with a point, as in "
                      "0.5, and a range with a space",
                      atom->text);
    char item[NAME_LENGTH_MAX + 2];
    for (const char *rest = atom->text; parser_next_item(&rest, item); ++*count) {
        if (!text_to_number(item, &numbers[*count]))
            return refuse(parser->error, "\"%s\" is not a number; it takes %s", item,
                          parser->key->arguments);
        if (*count == parser->key->most)
            return check_list_has_room(parser, *count) && refuse_surplus(parser, atom->text);
        if (!parser_check_finite(numbers[*count], parser->error))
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
        return refuse(parser->error, "OUTER_GAIN %.15g is outside the range 0 to 1", numbers[2]);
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
               refuse(error, "%.15g is above %.15g; give the lower one first", numbers[0],
                      numbers[1]);
    case RULE_LOOP_POINTS:
        return numbers[0] < numbers[1] || numbers[1] == 0 ||
               refuse(error, "the loop must end after it begins, or at 0 for the file's end");
    case RULE_EXTENTS:
        for (int i = 3; i < MIN(count, 6); i++)
            if (numbers[i] < 0)
                return refuse(error, "a size cannot be negative, as %.15g is", numbers[i]);
        return true;
    case RULE_CONE:
        return count == 3 && check_cone(parser, numbers);
    case RULE_QUATERNION:
        return count < 4 || fabs(numbers[3]) > 1e-30 || check_directions(numbers, 3, NULL) ||
               refuse(error, "0 0 0 0 is no turn at all; straight ahead is 0 0 0 1");
    case RULE_WAYPOINTS:
        return count % 3 == 0 ||
               refuse(error, "each point is three numbers, X Y Z, and the last has %d", count % 3);
    case RULE_POLYGON:
        return count % 2 == 0 || refuse(error, "each corner is two numbers, and one is left over");
    case RULE_TRIANGLES:
        return count % 9 == 0 ||
               refuse(error, "each triangle is nine numbers, and there are %d too many", count % 9);
    default:
        return true;
    }
}

Setting *parser_take_numbers(Parser *parser)
{
    const Key *key = parser->key;
    double numbers[NUMBERS_MAX];
    int count = 0;
    while (parser->next < parser->end && count < key->most &&
           (count == 0 || parser_begins_with_number(parser->next)))
        if (!gather_numbers(parser, parser->next++, numbers, &count))
            return NULL;
    if (parser->next < parser->end && parser_begins_with_number(parser->next) &&
        !check_list_has_room(parser, count))
        return NULL;
    if (count == 0 || count < key->fewest)
        return refuse_null(parser->error, "it takes %s, and got %d number%s", key->arguments, count,
                           count == 1 ? "" : "s");
    for (int i = 0; i < count; i++)
        if (!parser_fit_range(parser, &numbers[i]))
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

static bool add_point_item(const Parser *parser, const Atom *item, double *numbers, int *count)
{
    double number;
    int shape;
    if (!atom_to_number(item, &number)) {
        if (*count == 0 || *count % 3)
            return refuse(parser->error, "\"%s\" is not a number; a point is X Y [SHAPE]",
                          item->text);
        if (!parser_find_choice(POINT_SHAPES, item->text, &shape, parser->error))
            return false;
        numbers[*count - 1] = shape;
        return true;
    }
    if (*count == 3 * parser->key->most)
        return refuse(parser->error, "a curve may have at most %d points", parser->key->most);
    if (*count % 3 == 0 && *count && number < numbers[*count - 3])
        return refuse(parser->error, "X %.15g comes after X %.15g; give the points in rising order",
                      number, numbers[*count - 3]);
    numbers[(*count)++] = number;
    if (*count % 3 == 2)
        numbers[(*count)++] = POINT_LINEAR;
    return parser_check_finite(number, parser->error) &&
           (fabs(number) <= 1e12 || refuse(parser->error, "%.15g is too large", number));
}

Setting *parser_take_points(Parser *parser)
{
    double numbers[NUMBERS_MAX];
    int count = 0;
    for (; parser->next < parser->end; parser->next++) {
        char buffer[ATOM_TEXT_SIZE], item[NAME_LENGTH_MAX + 2];
        for (const char *rest = atom_to_text(parser->next, buffer); parser_next_item(&rest, item);)
            if (!add_point_item(parser, &TEXT_ATOM(item), numbers, &count))
                return NULL;
    }
    if (count && count % 3 == 0)
        return setting_of_numbers(parser->id, numbers, count);
    return refuse_null(parser->error,
                       "a point is X Y [SHAPE], and the last has no Y. Write a decimal "
                       "with a point, as in 0.5");
}
