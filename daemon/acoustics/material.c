#include "daemon/acoustics/material.h"

#include "daemon/acoustics/trace.h"
#include "protocol/text/name.h"

float lowpass_power(float cutoff, int band)
{
    float ratio = BAND_HZ[band] / cutoff, square = ratio * ratio;
    return cutoff < OCCLUSION_OPEN_HZ ? 1 / (1 + square * square) : 1;
}

Matcher matcher_new(void)
{
    return (Matcher){g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
}

void matcher_clear(Matcher *matcher)
{
    g_ptr_array_unref(matcher->lists);
}

void matcher_add(Matcher *matcher, const char *const *substrings)
{
    char **folded = g_new0(char *, g_strv_length((char **)substrings) + 1);
    for (int i = 0; substrings[i]; i++)
        folded[i] = name_fold(substrings[i]);
    g_ptr_array_add(matcher->lists, (void *)folded);
}

static bool contains_any(const char *folded, char *const *substrings)
{
    for (; *substrings; substrings++)
        if (**substrings && strstr(folded, *substrings))
            return true;
    return false;
}

static int first_within(const Matcher *matcher, const char *name)
{
    g_autofree char *folded = name_fold(name);
    for (guint i = 0; i < matcher->lists->len; i++)
        if (contains_any(folded, matcher->lists->pdata[i]))
            return (int)i;
    return -1;
}

int matcher_first(const Matcher *matcher, const Part *part)
{
    if (!part->material)
        return -1;
    int found = first_within(matcher, part->material);
    return found >= 0 ? found : first_within(matcher, part->object);
}

uint64_t matcher_all(const Matcher *matcher, const Part *part)
{
    g_autofree char *object = name_fold(part->object);
    g_autofree char *material = name_fold(part->material ? part->material : "");
    uint64_t bits = 0;
    for (guint i = 0; i < matcher->lists->len; i++)
        if (contains_any(object, matcher->lists->pdata[i]) ||
            contains_any(material, matcher->lists->pdata[i]))
            bits |= UINT64_C(1) << i;
    return bits;
}
