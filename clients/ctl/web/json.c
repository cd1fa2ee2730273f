#include "clients/ctl/web/json.h"

#include <math.h>

#include "protocol/text/score.h"

json_t *text_to_json(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

json_t *atom_to_json(const Atom *atom)
{
    if (atom->type == ATOM_TEXT)
        return text_to_json(atom->text);
    if (atom->type == ATOM_INTEGER)
        return json_integer(atom->integer);
    if (!isfinite(atom->real))
        return json_null();
    char buffer[ATOM_TEXT_SIZE]; // by way of its spelling, so that 0.3 is not 0.300000012
    return json_real(atom->type == ATOM_FLOAT ? g_ascii_strtod(atom_to_text(atom, buffer), NULL)
                                              : atom->real);
}

json_t *message_to_json(const Message *message)
{
    json_t *array = json_array();
    json_array_append_new(array, text_to_json(message->address));
    for (int i = 0; i < message->count; i++)
        json_array_append_new(array, atom_to_json(&message->atoms[i]));
    return array;
}

static bool take_array(const json_t *array, GArray *atoms, Message *message, GError **error)
{
    for (size_t i = 1; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        if (!json_is_string(item) && !json_is_number(item))
            return refuse(error, "an argument is a number or a string");
        Atom atom = json_is_string(item) ? TEXT_ATOM(json_string_value(item))
                                         : DOUBLE_ATOM(json_number_value(item));
        g_array_append_val(atoms, atom);
    }
    *message = (Message){json_string_value(json_array_get(array, 0)), (int)atoms->len,
                         (const Atom *)atoms->data};
    return true;
}

Message *message_from_json(const json_t *json, GError **error)
{
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    g_autofree char *line = g_strdup(json_string_value(json));
    Message message;
    if (!(line ? score_split_message(line, atoms, &message, error)
               : take_array(json, atoms, &message, error)))
        return NULL;
    if (message.address && *message.address == '/')
        return message_copy(&message);
    return refuse_null(error, "a message begins with an address, such as /play");
}

static int append_bytes(const char *bytes, size_t size, void *out)
{
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

void append_json(GString *out, const json_t *json)
{
    json_dump_callback(json, append_bytes, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
}
