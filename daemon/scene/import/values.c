#include "daemon/scene/import/values.h"

#include <math.h>

#include "protocol/schema/schema.h"
#include "protocol/text/score.h"

bool read_number(const json_t *object, const char *key, double *number, GError **error)
{
    const json_t *value = json_object_get(object, key);
    if (!value)
        return true;
    *number = json_number_value(value);
    return (json_is_number(value) && fabs(*number) <= KEYS[KEY_POSITION].max) ||
           refuse(error, "\"%s\" must be a number within %g of 0", key, KEYS[KEY_POSITION].max);
}

bool read_flag(const json_t *object, const char *key, bool *flag, GError **error)
{
    const json_t *value = json_object_get(object, key);
    if (!value)
        return true;
    *flag = json_is_true(value) || json_number_value(value) != 0;
    return json_is_boolean(value) || json_is_number(value) ||
           refuse(error, "\"%s\" must be true or false", key);
}

void append_numbers(GString *scene, const char *key, const double *numbers, int count)
{
    g_string_append_printf(scene, "%s =", key);
    for (int i = 0; i < count; i++)
        score_append_atom(g_string_append_c(scene, ' '), &DOUBLE_ATOM(numbers[i]));
    g_string_append_c(scene, '\n');
}
