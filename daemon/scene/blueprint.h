// A blueprint: what the instances of one effect, or of one measured reverb, are made from.
#pragma once

#include "daemon/base/file_stamp.h"
#include "daemon/dsp/convolution/hall.h"
#include "daemon/dsp/lv2/plugin.h"
#include "daemon/model/scene.h"
#include "daemon/model/traits.h"
#include "daemon/samples/responses.h"

// It never changes, so threads and racks may share it.
typedef struct {
    uint32_t edition; // no two have the same
    EffectType type;
    int rate;
    ResponseWishes wishes;
    Plugin *plugin;
    Response *response;
    char *path; // of the response
    FileStamp stamp;
} Blueprint;

// Reads its response, or finds its plug-in, unless `earlier` will do. That may be NULL. Gives NULL
// and no error if the section lacks what it needs, which the scene's reader has reported.
Blueprint *blueprint_load(const Section *section, int rate, const Blueprint *earlier,
                          GError **error);
// The line that names that, or NULL.
const Setting *blueprint_origin(const Section *section);

Blueprint *blueprint_ref(const Blueprint *blueprint);
void blueprint_unref(Blueprint *blueprint);

// How many of EffectValue it has.
int blueprint_values(const Blueprint *blueprint);
// The key of one of those, and the value that it has unless it is set, in the key's own units.
KeyId blueprint_key(const Blueprint *blueprint, int value);
double blueprint_default(const Blueprint *blueprint, KeyId key);
// Whether an instance is quick to make.
bool blueprint_is_light(const Blueprint *blueprint);

// `values` are the first ones, as the engine has them.
Effect *blueprint_make(const Blueprint *blueprint, int channels, const float *values, bool is_live,
                       GError **error);
Hall *blueprint_make_hall(const Blueprint *blueprint, GError **error);
