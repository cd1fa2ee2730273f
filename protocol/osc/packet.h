// OSC 1.0 packets. liblo writes each message. Packets are read here, in place, because liblo runs
// the elements before a bad one, sets no limit on depth, and allocates four times for a message.
#pragma once

#include "protocol/error.h"
#include "protocol/osc/message.h"

#define OSC_DEFAULT_HOST "127.0.0.1"
enum { OSC_DEFAULT_PORT = 7733, OSC_PACKET_MAX = 65536, OSC_BUNDLE_DEPTH_MAX = 8 };

// Seconds since 1900 in the upper half, and their fraction in the lower.
typedef uint64_t Timetag;
#define TIMETAG_NOW ((Timetag)1)

Timetag timetag_from_unix(int64_t microseconds);
// Seconds from `from` to `to`; right across the turn of the era in 2036 too.
double timetag_difference(Timetag to, Timetag from);
// Whether its sender counts from the wrong year, so that a time long past looks far ahead.
// packet_decode() reads such a timetag as "now".
bool timetag_is_misdated(Timetag time, Timetag now);

// The messages of one packet. It is used again for each, and points into the bytes decoded.
typedef struct {
    GArray *messages; // of Message, in order of time
    GArray *times;    // of Timetag, one for each message
    GArray *atoms;
    int count, atom_count;   // so far, while it is decoded
    const char *bad_address; // after a refusal: that of the message at fault, or ""
} Packet;

void packet_init(Packet *packet);
void packet_clear(Packet *packet);

// Decodes all of the bytes, or refuses them all.
bool packet_decode(Packet *packet, const void *bytes, size_t size, GError **error);

// These append to `out`. Integers go as `i` where they fit, floats as `f` and doubles as `d`.
void osc_append_message(GByteArray *out, const Message *message);
void osc_begin_bundle(GByteArray *out, Timetag time);
void osc_append_element(GByteArray *out, const Message *message);
