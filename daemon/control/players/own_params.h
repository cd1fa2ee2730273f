// The keys param/NAME: a player's own values of parameters, which it may inherit from its sound.
#pragma once

#include "daemon/control/things/things.h"
#include "daemon/model/traits.h"

double param_hold_in_range(const Thing *param, double value);

// The value that counts for the thing now: its own, part-way through a glide too, or else the
// parameter's.
double own_param_value(const Thing *thing, const char *name);
// Where that is bound, as a GlideRow's `value`.
double own_param_target(const Thing *thing, KeyId key);

// Sets a player's own value, with the parameter's `glide` if the message gives no time. False if
// the request is about another key.
bool own_param_act(Thing *player, const Request *request);
void own_params_follow_range(const Thing *param);

// Fills `params` for the player's traits, and returns their count.
int own_params_list(const Thing *player, OwnParam params[PARAMS_EACH_MAX]);

bool own_params_check_room(const Thing *thing, KeyId key, GError **error);
bool own_params_check_spawn(const GPtrArray *overrides, GError **error);
