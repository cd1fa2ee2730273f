#include "protocol/osc/message.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

static const char *append_text(char **cursor, const char *text)
{
    char *copy = *cursor;
    *cursor = g_stpcpy(copy, text) + 1;
    return copy;
}

size_t message_size(const Message *message)
{
    size_t size = sizeof(Message) + message->count * sizeof(Atom) + strlen(message->address) + 1;
    for (int i = 0; i < message->count; i++)
        if (message->atoms[i].type == ATOM_TEXT)
            size += strlen(message->atoms[i].text) + 1;
    return size;
}

Message *message_copy(const Message *message)
{
    Message *copy = g_malloc(message_size(message));
    Atom *atoms = (Atom *)(copy + 1);
    char *texts = (char *)(atoms + message->count);
    *copy = (Message){append_text(&texts, message->address), message->count, atoms};
    for (int i = 0; i < message->count; i++) {
        atoms[i] = message->atoms[i];
        if (atoms[i].type == ATOM_TEXT)
            atoms[i].text = append_text(&texts, atoms[i].text);
    }
    return copy;
}

bool text_to_number(const char *text, double *number)
{
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end;
}

static const char *spell_real(double value, bool is_float, char buffer[ATOM_TEXT_SIZE])
{
    static const char *const formats[] = {"%.6g", "%.7g", "%.8g", "%.9g", "%.15g", "%.17g"};
    for (size_t i = is_float ? 0 : 4; i < G_N_ELEMENTS(formats); i++) {
        g_ascii_formatd(buffer, ATOM_TEXT_SIZE, formats[i], value);
        double again = g_ascii_strtod(buffer, NULL);
        if ((is_float ? (float)again : again) == value)
            break;
    }
    return buffer;
}

const char *atom_to_text(const Atom *atom, char buffer[ATOM_TEXT_SIZE])
{
    if (atom->type == ATOM_TEXT)
        return atom->text;
    bool is_whole = atom->type == ATOM_INTEGER ||
                    (ABS(atom->real) < 1e15 && atom->real == (double)(int64_t)atom->real);
    if (!is_whole)
        return spell_real(atom->real, atom->type == ATOM_FLOAT, buffer);
    int64_t whole = atom->type == ATOM_INTEGER ? atom->integer : (int64_t)atom->real;
    g_snprintf(buffer, ATOM_TEXT_SIZE, "%" PRId64, whole);
    return buffer;
}
