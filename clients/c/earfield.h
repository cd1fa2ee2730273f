// libearfield: a game's side of an earfield server.
//
// Say how things are as often as you like, and call earfield_update() once a frame. It sends what
// has changed, and everything again if the server has restarted. Nothing waits for the server.
// A client belongs to one thread at a time.
//
// `types` has a letter for each value that follows it:
//     i  int        f  float or double        s  string        v  an int count, then a float array
// Calls that return bool are false if the handle has ended, a number is not finite, the message is
// too long or memory has run out. What the server refuses comes to `on_error`.
#ifndef EARFIELD_H
#define EARFIELD_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef struct Earfield Earfield;

// An emitter or an ambience. It is never 0, and is harmless once its sound has ended.
typedef uint64_t EarfieldHandle;

typedef struct {
    const char *text; // NULL for a number
    double number;
} EarfieldValue;

// Zeros give the defaults. The callbacks run within earfield_update(), and may call anything but
// that and earfield_close().
typedef struct {
    const char *host; // 127.0.0.1
    int port;         // 7733
    double lease;     // the sounds stop after this long without an update: 5 s, and at least 1
    void *user;
    void (*on_error)(void *user, const char *address, const char *text);
    // Not after earfield_stop(). The reason is that of /event/ended, or "lost".
    void (*on_ended)(void *user, EarfieldHandle handle, const char *reason);
    // Answers to queries, and whatever has been subscribed to.
    void (*on_reply)(void *user, const char *address, const EarfieldValue *values, int count);
} EarfieldOptions;

// The server need not be running yet. A host given by name is looked up, which may take time.
// NULL, with errno set, on failure. `options` may be NULL.
Earfield *earfield_open(const EarfieldOptions *options);
// Sends what is waiting, and stops the client's emitters and ambiences.
void earfield_close(Earfield *client);
void earfield_update(Earfield *client);
bool earfield_is_connected(const Earfield *client);

// Called, as the options' callbacks are, when one of the client's emitters passes a marker.
typedef void EarfieldOnMarker(void *user, EarfieldHandle handle, const char *name);
void earfield_on_marker(Earfield *client, EarfieldOnMarker *callback);

// Any message, once: earfield_send(client, "/play", "sfff", "door", x, y, z).
bool earfield_send(Earfield *client, const char *address, const char *types, ...);
// A property that is kept: earfield_set(client, "/param/rain", "f", 0.5).
bool earfield_set(Earfield *client, const char *address, const char *types, ...);
bool earfield_glide(Earfield *client, const char *address, float value, float seconds);
bool earfield_listener(Earfield *client, const float position[3], const float forward[3],
                       const float up[3]);

// These start at the next update, with the properties given by then. `label` begins the name that
// the server shows; NULL means the sound's. They return 0 on failure.
EarfieldHandle earfield_emitter(Earfield *client, const char *sound, const char *label);
EarfieldHandle earfield_ambience(Earfield *client, const char *sound, const char *label);

bool earfield_move(Earfield *client, EarfieldHandle handle, float x, float y, float z);
// As earfield_send(), _set() and _glide(), with a key for an address: earfield_set_key(client,
// fire, "loop", "i", 1).
bool earfield_send_key(Earfield *client, EarfieldHandle handle, const char *key, const char *types,
                       ...);
bool earfield_set_key(Earfield *client, EarfieldHandle handle, const char *key, const char *types,
                      ...);
bool earfield_glide_key(Earfield *client, EarfieldHandle handle, const char *key, float value,
                        float seconds);

#define EARFIELD_RELEASE (-1.0F)
// Over `seconds`, or through its release curves with EARFIELD_RELEASE.
bool earfield_stop(Earfield *client, EarfieldHandle handle, float seconds);
// Its ID on the server, until it ends; then NULL.
const char *earfield_id(const Earfield *client, EarfieldHandle handle);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
