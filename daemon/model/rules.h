// Rules that span several keys, and that hold for a scene and for messages alike.
#pragma once

#include "daemon/model/traits.h"
#include "protocol/text/name.h"

#define INDOORINESS "indooriness"
enum { CUE_DEPTH_MAX = 32 };

// The type and distances that three settings give, any of which may be NULL.
Rolloff rule_rolloff(const World *world, const Setting *type, const Setting *min_distance,
                     const Setting *max_distance);

// The keys of an effect's values, by EffectValue.
extern const KeyId EFFECT_KEYS[VALUE_FIRST_PORT];
// Whether an effect of that type has the key.
bool rule_effect_key(EffectType type, KeyId key, GError **error);

// The engine has frequencies in octaves, and all else in the key's own units.
float rule_to_engine(KeyId key, double value);
double rule_from_engine(KeyId key, float value);

// Where adm_aed or adm_xyz puts an emitter, if 1 stands for one unit.
Vec3 rule_adm_place(const World *world, const Setting *place);

bool rule_param_name(const char *name, GError **error);
// Turns a word that the setting has for its number into that number. `choices` may be NULL.
bool rule_choose(Setting *setting, const Setting *choices, GError **error);
bool rule_refuse_own_params(GError **error);
bool rule_foreign_address(const char *address, GError **error);

// Reads the text of a `marker`. `*name` points into it.
bool rule_read_marker(const char *text, double *seconds, const char **name, GError **error);
// Whether a switch that counts to `part`, from 0, finds one among `count`.
bool rule_switch_part(const char *sound, const char *param, double part, int count, GError **error);

// False only for a button's release.
bool rule_fires(const Setting *setting);

// Whether an /at is too short a wait to tell from none.
bool rule_is_at_once(const Setting *at);

bool rule_refuse_unknown(Kind kind, const Nearest *nearest, GError **error);
bool rule_refuse_endless(const char *cue, GError **error);
