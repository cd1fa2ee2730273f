// What the fuzzers ask of every message that they get as far as.
#pragma once

#include <math.h>

#include "protocol/schema/request.h"

static inline void understand(const Message *message)
{
    for (ValueSource source = FROM_MESSAGE; source <= FROM_SCENE; source++) {
        Request request;
        g_autoptr(GError) error = NULL;
        bool is_valid = request_parse(&request, message, source, &error);
        g_assert(is_valid == !error);
        const Setting *setting = is_valid ? request.setting : NULL;
        for (int i = 0; setting && !setting->words && i < setting->count; i++)
            g_assert(isfinite(setting->numbers[i]));
        request_clear(&request);
    }
}
