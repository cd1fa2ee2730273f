#include "daemon/dsp/catalogue.h"

#include "daemon/dsp/convolution/convolution.h"
#include "daemon/dsp/effects/compressor.h"
#include "daemon/dsp/effects/delay.h"
#include "daemon/dsp/effects/drive.h"
#include "daemon/dsp/effects/filter.h"
#include "daemon/dsp/lv2/instance.h"

static const EffectRow *row_of(EffectType type, SimdLevel level)
{
    switch (type) {
    case EFFECT_COMPRESSOR:
        return SIMD_PICK(compressor_row, level);
    case EFFECT_DELAY:
        return &delay_row;
    case EFFECT_DRIVE:
        return SIMD_PICK(drive_row, level);
    case EFFECT_CONVOLUTION:
        return &convolution_row;
    case EFFECT_LV2:
        return &lv2_row;
    default:
        return SIMD_PICK(filter_row, level);
    }
}

const EffectRow *catalogue_row(EffectType type)
{
    return row_of(type, SIMD_BASELINE);
}

Effect *catalogue_make(const EffectPlan *plan, GError **error)
{
    return effect_new(row_of(plan->type, plan->simd), plan, error);
}
