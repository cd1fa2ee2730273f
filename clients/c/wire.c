#include "wire.h"

#include <math.h>
#include <string.h>

#include "platform.h"

typedef union {
    uint32_t bits;
    int32_t integer;
    float real;
} Word;

// With the one to four zeros that end a string.
static size_t padded(size_t length)
{
    return (length + 4) & ~(size_t)3;
}

static char *write_text(char *out, const char *text, size_t length)
{
    memset(out + padded(length) - 4, 0, 4);
    memcpy(out, text, length);
    return out + padded(length);
}

void wire_write_integer(char *out, uint32_t integer)
{
    memcpy(out, &(uint32_t){htonl(integer)}, 4);
}

void builder_begin(Builder *builder)
{
    builder->count = builder->size = 0;
    builder->has_failed = false;
}

// Where the values' bytes go, or NULL.
static char *reserve(Builder *builder, const char *types, size_t count, size_t size)
{
    builder->has_failed |=
        count > WIRE_VALUES_MAX - builder->count || size > WIRE_DATA_MAX - builder->size;
    if (builder->has_failed)
        return NULL;
    memcpy(builder->types + builder->count, types, count);
    builder->count += count;
    builder->size += size;
    return builder->data + builder->size - size;
}

static void add_word(Builder *builder, const char *type, Word word)
{
    char *out = reserve(builder, type, 1, 4);
    if (out)
        wire_write_integer(out, word.bits);
}

void builder_add_float(Builder *builder, float number)
{
    builder->has_failed |= !isfinite(number);
    add_word(builder, "f", (Word){.real = number});
}

void builder_add_floats(Builder *builder, const float *numbers, int count)
{
    for (int i = 0; i < count; i++)
        builder_add_float(builder, numbers[i]);
}

void builder_add_text(Builder *builder, const char *text)
{
    builder->has_failed |= !text;
    size_t length = text ? strlen(text) : 0;
    char *out = reserve(builder, "s", 1, padded(length));
    if (out && text)
        write_text(out, text, length);
}

void builder_add_values(Builder *builder, Values values)
{
    char *out = reserve(builder, values.types, values.count, values.size);
    if (out)
        memcpy(out, values.data, values.size);
}

void builder_from_list(Builder *builder, const char *types, va_list list)
{
    builder_begin(builder);
    for (; *types && !builder->has_failed; types++) {
        if (*types == 'i') {
            add_word(builder, "i", (Word){.integer = va_arg(list, int)});
        } else if (*types == 'f') {
            builder_add_float(builder, (float)va_arg(list, double));
        } else if (*types == 's') {
            builder_add_text(builder, va_arg(list, const char *));
        } else if (*types == 'v') {
            int count = va_arg(list, int);
            builder_add_floats(builder, va_arg(list, const float *), count);
        } else {
            builder->has_failed = true;
        }
    }
}

Values builder_values(const Builder *builder)
{
    return (Values){builder->types, builder->data, builder->count, builder->size};
}

size_t wire_size(const char *address, Values values)
{
    return padded(strlen(address)) + padded(1 + values.count) + values.size;
}

void wire_write(char *out, const char *address, Values values)
{
    out = write_text(out, address, strlen(address));
    size_t types_size = padded(1 + values.count);
    memset(out + types_size - 4, 0, 4);
    *out = ',';
    memcpy(out + 1, values.types, values.count);
    memcpy(out + types_size, values.data, values.size);
}

static const char *read_text(const char **next, const char *end)
{
    const char *text = *next;
    size_t room = end - text, size = padded(strnlen(text, room));
    if (size > room)
        return NULL;
    *next += size;
    return text;
}

static bool read_value(EarfieldValue *value, char type, const char **next, const char *end)
{
    *value = (EarfieldValue){.text = type == 's' ? read_text(next, end) : NULL};
    if ((type != 'i' && type != 'f') || end - *next < 4)
        return value->text;
    Word word;
    memcpy(&word, *next, 4);
    word.bits = ntohl(word.bits);
    value->number = type == 'i' ? (double)word.integer : word.real;
    *next += 4;
    return true;
}

bool wire_read(Reply *reply, const char *bytes, size_t size)
{
    const char *end = bytes + size;
    reply->address = read_text(&bytes, end);
    const char *types = reply->address ? read_text(&bytes, end) : NULL;
    if (!types || *types++ != ',' || strlen(types) > WIRE_VALUES_MAX)
        return false;
    for (reply->count = 0; *types; types++)
        if (!read_value(&reply->values[reply->count++], *types, &bytes, end))
            return false;
    return true;
}
