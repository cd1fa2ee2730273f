// OSC messages, written and read in place. liblo allocates for each, which a frame cannot afford.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "earfield.h"

enum { WIRE_ADDRESS_MAX = 512, WIRE_VALUES_MAX = 1024, WIRE_DATA_MAX = 6144, WIRE_MAX = 8192 };

// A message's values, as OSC has them.
typedef struct {
    const char *types;
    const char *data;
    size_t count, size;
} Values;

typedef struct {
    size_t count, size;
    bool has_failed;
    char types[WIRE_VALUES_MAX], data[WIRE_DATA_MAX];
} Builder;

void builder_begin(Builder *builder);
void builder_add_float(Builder *builder, float number);
void builder_add_floats(Builder *builder, const float *numbers, int count);
void builder_add_text(Builder *builder, const char *text);
void builder_add_values(Builder *builder, Values values);
void builder_from_list(Builder *builder, const char *types, va_list list);
Values builder_values(const Builder *builder);

// Only the function that was given the arguments can open them.
#define BUILD_FROM_ARGUMENTS(builder, types)     \
    do {                                         \
        va_list list;                            \
        va_start(list, types);                   \
        builder_from_list(builder, types, list); \
        va_end(list);                            \
    } while (0)

// `address` is shorter than WIRE_ADDRESS_MAX, so that any message fits in WIRE_MAX.
size_t wire_size(const char *address, Values values);
void wire_write(char *out, const char *address, Values values);
void wire_write_integer(char *out, uint32_t integer);

typedef struct {
    const char *address;
    int count;
    EarfieldValue values[WIRE_VALUES_MAX];
} Reply;

// The reply points into `bytes`. The server sends only i, f and s, and no bundles.
bool wire_read(Reply *reply, const char *bytes, size_t size);
