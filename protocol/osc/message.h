// A message as it arrived, from a packet, a score line or a command line: not yet understood.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { ATOM_INTEGER, ATOM_FLOAT, ATOM_DOUBLE, ATOM_TEXT } AtomType;

typedef struct {
    AtomType type;
    union {
        int64_t integer;
        double real;
        const char *text;
    };
} Atom;

// Owns nothing, unless it came from message_copy().
typedef struct {
    const char *address;
    int count;
    const Atom *atoms;
} Message;

#define INTEGER_ATOM(value) ((Atom){.type = ATOM_INTEGER, .integer = (value)})
#define FLOAT_ATOM(value) ((Atom){.type = ATOM_FLOAT, .real = (float)(value)})
#define DOUBLE_ATOM(value) ((Atom){.type = ATOM_DOUBLE, .real = (value)})
#define TEXT_ATOM(value) ((Atom){.type = ATOM_TEXT, .text = (value)})

// A message with one atom or more, which lasts to the end of the enclosing block.
#define MESSAGE(address, ...) \
    ((Message){address, sizeof((Atom[]){__VA_ARGS__}) / sizeof(Atom), (Atom[]){__VA_ARGS__}})

enum { ATOM_TEXT_SIZE = 40 };

// A copy in one block, for g_free(), and the size of that.
size_t message_size(const Message *message);
Message *message_copy(const Message *message);

// Whether all of `text` is a number. NaN and infinity are, so that they can be refused as such.
bool text_to_number(const char *text, double *number);

// A number's value, or that of a text which spells one.
static inline bool atom_to_number(const Atom *atom, double *number)
{
    if (atom->type == ATOM_TEXT)
        return text_to_number(atom->text, number);
    *number = atom->type == ATOM_INTEGER ? (double)atom->integer : atom->real;
    return true;
}

// A text itself, or the shortest spelling of a number, written into `buffer`.
const char *atom_to_text(const Atom *atom, char buffer[ATOM_TEXT_SIZE]);
