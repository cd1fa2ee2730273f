// Setting a property: remembering the value, and telling the engine what follows from it.
#pragma once

#include "daemon/control/things.h"
#include "daemon/model/traits.h"

typedef struct {
    double seconds;
    FadeShape shape;
} Pace;

#define AT_ONCE ((Pace){0})

// What a message does.
void property_set(Control *control, Thing *thing, const Setting *setting);

// Call before a value changes by other means, so that a glide can start from the old one.
void property_pin(Control *control, Thing *thing, KeyId key);

// Sends what the key's value now is. Only some keys glide; the rest ignore the pace.
void property_send(Control *control, Thing *thing, KeyId key, Pace pace);
// Sends all that the engine needs to know of a thing that is no player.
void properties_send_all(Control *control, Thing *thing);

// For a key that glides: starts the move, here and in the engine.
void property_move(Control *control, Thing *thing, KeyId key, Move move);
// The same, from `from` in the key's own units to the value that the key has.
void property_move_from(Control *control, Thing *thing, KeyId key, double from, Move move);
bool property_glides(const Thing *thing, KeyId key);
// Its value at the frame of the batch, part-way through a glide too.
double property_value(const Control *control, const Thing *thing, KeyId key);

// A cut-off as the engine has it.
float cutoff_octaves(double hz);
// A glide's value in the key's own units.
double property_from_engine(KeyId key, float value);

// These build a thing's traits from its values, and lend them to the engine. In traits.c.
void traits_send_layer(Control *control, Thing *thing);
void traits_send_bus(Control *control, Thing *bus);
void traits_send_curve(Control *control, Thing *curve);
void traits_send_player(Control *control, Thing *thing);
Rolloff traits_rolloff(const Control *control, const Thing *thing);
Thing *traits_bus(const Control *control, const Thing *player);
