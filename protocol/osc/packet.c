#include "protocol/osc/packet.h"

#include <lo/lo.h>
#include <string.h>

static const char BUNDLE_MARK[8] = "#bundle";
enum { BUNDLE_HEADER_SIZE = 16 };

Timetag timetag_from_unix(int64_t microseconds)
{
    const uint64_t seconds_to_1970 = 2208988800;
    uint64_t fraction = ((uint64_t)(microseconds % 1000000) << 32) / 1000000;
    return (seconds_to_1970 + microseconds / 1000000) << 32 | fraction;
}

double timetag_difference(Timetag to, Timetag from)
{
    return (double)(int64_t)(to - from) * 0x1p-32;
}

// Seconds counted from 2001 or from 1970 read as 35 or 66 years ahead, whatever the date. Those
// counted from nothing read as 2036, when the era turns.
bool timetag_is_misdated(Timetag time, Timetag now)
{
    const double day = 86400, year = 365 * day;
    double farthest = time >= now ? 30 * year : time >> 32 ? year : day;
    return timetag_difference(time, now) > farthest;
}

void packet_init(Packet *packet)
{
    *packet = (Packet){
        .messages = g_array_new(FALSE, FALSE, sizeof(Message)),
        .times = g_array_new(FALSE, FALSE, sizeof(Timetag)),
        .atoms = g_array_new(FALSE, FALSE, sizeof(Atom)),
    };
}

void packet_clear(Packet *packet)
{
    g_array_unref(packet->messages);
    g_array_unref(packet->times);
    g_array_unref(packet->atoms);
}

static uint32_t read_word(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_BE(word);
}

static uint64_t read_long_word(const char *bytes)
{
    return (uint64_t)read_word(bytes) << 32 | read_word(bytes + 4);
}

// With its padding. It is more than `room` if the text does not end within that.
static size_t text_size(const char *text, size_t room)
{
    return (strnlen(text, room) + 4) & ~(size_t)3;
}

static size_t argument_size(char type, const char *bytes, size_t room)
{
    return type == 'f' || type == 'i'   ? 4
           : type == 'd' || type == 'h' ? 8
           : type == 's' || type == 'S' ? text_size(bytes, room)
                                        : 0;
}

static Atom read_atom(char type, const char *bytes)
{
    union {
        uint32_t word;
        float single;
        uint64_t long_word;
        double real;
    } value;
    switch (type) {
    case 'f':
    case 'i':
        value.word = read_word(bytes);
        return type == 'i' ? INTEGER_ATOM((int32_t)value.word) : FLOAT_ATOM(value.single);
    case 'd':
    case 'h':
        value.long_word = read_long_word(bytes);
        return type == 'h' ? INTEGER_ATOM((int64_t)value.long_word) : DOUBLE_ATOM(value.real);
    case 'T':
    case 'F':
        return INTEGER_ATOM(type == 'T');
    default:
        return TEXT_ATOM(bytes);
    }
}

static bool is_value_type(char type)
{
    return type == 'f' || type == 'i' || strchr("hdTFsS", type);
}

// `types` is at one that is neither a value nor a bang.
static bool check_ending(const char *types, GError **error)
{
    char other = types[strspn(types, "NI")];
    if (other && *types == 'N')
        return refuse(error, "OSC's Nil stands where a value should; it can only come last");
    if (other == '[')
        return refuse(error, "OSC arrays are not read; send the values one after another");
    if (other)
        return refuse(error, "the OSC type '%c' is not read; send numbers (i h f d T F) or strings",
                      g_ascii_isgraph(other) ? other : '?');
    return true;
}

// `bytes` begin with the type tags.
static bool decode_arguments(Packet *packet, const char *bytes, size_t size, GError **error)
{
    size_t at = text_size(bytes, size);
    if (*bytes != ',' || at > size)
        return refuse(error, "malformed OSC: no type tags follow the address");
    const char *type = bytes + 1;
    for (; *type && at <= size && (is_value_type(*type) || *type == 'I'); type++) {
        const char *argument = bytes + at;
        at += argument_size(*type, argument, size - at);
        if (at <= size && *type != 'I') // a bang carries no value
            g_array_index(packet->atoms, Atom, packet->atom_count++) = read_atom(*type, argument);
    }
    if (*type && at <= size && !check_ending(type, error))
        return false;
    return at == size ||
           refuse(error, "malformed OSC: the arguments do not agree with the type tags");
}

static bool decode_message(Packet *packet, const char *bytes, size_t size, Timetag time,
                           GError **error)
{
    size_t address_size = text_size(bytes, size);
    if (*bytes != '/' || address_size > size)
        return refuse(error, "malformed OSC: a message begins with an address, such as /play");
    packet->bad_address = bytes;
    int first = packet->atom_count;
    // Old senders leave out the type tags of a message without arguments.
    if (address_size < size &&
        !decode_arguments(packet, bytes + address_size, size - address_size, error))
        return false;
    int count = packet->atom_count - first;
    g_array_index(packet->messages, Message, packet->count) =
        (Message){bytes, count, count ? &g_array_index(packet->atoms, Atom, first) : NULL};
    g_array_index(packet->times, Timetag, packet->count++) = time;
    packet->bad_address = "";
    return true;
}

// An inner bundle may be later than the one that holds it, but not earlier.
static Timetag read_bundle_time(const char *bundle, Timetag outer)
{
    Timetag own = read_long_word(bundle + 8);
    if (own <= TIMETAG_NOW || timetag_is_misdated(own, timetag_from_unix(g_get_real_time())))
        return outer;
    return outer == TIMETAG_NOW || timetag_difference(own, outer) > 0 ? own : outer;
}

static bool decode_element(Packet *packet, const char *bytes, size_t size, Timetag time, int depth,
                           GError **error)
{
    if (size == 0 || size % 4)
        return refuse(error, "malformed OSC: %zu bytes is not a positive multiple of 4", size);
    if (size < sizeof BUNDLE_MARK || memcmp(bytes, BUNDLE_MARK, sizeof BUNDLE_MARK) != 0)
        return decode_message(packet, bytes, size, time, error);
    if (size < BUNDLE_HEADER_SIZE)
        return refuse(error, "malformed OSC: a bundle has no timetag");
    if (depth == OSC_BUNDLE_DEPTH_MAX)
        return refuse(error, "bundles may be nested at most %d deep", OSC_BUNDLE_DEPTH_MAX);

    time = read_bundle_time(bytes, time);
    for (size_t at = BUNDLE_HEADER_SIZE; at < size;) {
        size_t element_size = read_word(bytes + at);
        at += 4;
        if (element_size > size - at)
            return refuse(error, "malformed OSC: an element is longer than its bundle");
        if (!decode_element(packet, bytes + at, element_size, time, depth + 1, error))
            return false;
        at += element_size;
    }
    return true;
}

static bool is_before(Timetag a, Timetag b)
{
    return b != TIMETAG_NOW && (a == TIMETAG_NOW || timetag_difference(a, b) < 0);
}

// An insertion sort, since it is stable and nearly every packet has one time.
static void sort_by_time(Packet *packet)
{
    Message *messages = (Message *)packet->messages->data;
    Timetag *times = (Timetag *)packet->times->data;
    for (guint i = 1; i < packet->times->len; i++) {
        Message message = messages[i];
        Timetag time = times[i];
        guint j = i;
        for (; j > 0 && is_before(time, times[j - 1]); j--) {
            messages[j] = messages[j - 1];
            times[j] = times[j - 1];
        }
        messages[j] = message;
        times[j] = time;
    }
}

bool packet_decode(Packet *packet, const void *bytes, size_t size, GError **error)
{
    // A message takes four bytes at least, and an atom one.
    g_array_set_size(packet->messages, size / 4);
    g_array_set_size(packet->times, size / 4);
    g_array_set_size(packet->atoms, size);
    packet->count = packet->atom_count = 0;
    packet->bad_address = "";
    bool is_decoded = decode_element(packet, bytes, size, TIMETAG_NOW, 0, error);
    g_array_set_size(packet->messages, packet->count);
    g_array_set_size(packet->times, packet->count);
    sort_by_time(packet);
    return is_decoded;
}

static void add_atom(lo_message message, const Atom *atom)
{
    if (atom->type == ATOM_TEXT)
        lo_message_add_string(message, atom->text);
    else if (atom->type == ATOM_FLOAT)
        lo_message_add_float(message, (float)atom->real);
    else if (atom->type == ATOM_DOUBLE)
        lo_message_add_double(message, atom->real);
    else if (atom->integer == (int32_t)atom->integer)
        lo_message_add_int32(message, (int32_t)atom->integer);
    else
        lo_message_add_int64(message, atom->integer);
}

void osc_append_message(GByteArray *out, const Message *message)
{
    lo_message encoded = lo_message_new();
    for (int i = 0; i < message->count; i++)
        add_atom(encoded, &message->atoms[i]);
    size_t start = out->len, size = lo_message_length(encoded, message->address);
    g_byte_array_set_size(out, start + size);
    lo_message_serialise(encoded, message->address, out->data + start, &size);
    lo_message_free(encoded);
}

void osc_begin_bundle(GByteArray *out, Timetag time)
{
    time = GUINT64_TO_BE(time);
    g_byte_array_append(out, (const guint8 *)BUNDLE_MARK, sizeof BUNDLE_MARK);
    g_byte_array_append(out, (const guint8 *)&time, sizeof time);
}

void osc_append_element(GByteArray *out, const Message *message)
{
    size_t start = out->len;
    g_byte_array_set_size(out, start + 4);
    osc_append_message(out, message);
    uint32_t size = GUINT32_TO_BE(out->len - start - 4);
    memcpy(out->data + start, &size, sizeof size);
}
