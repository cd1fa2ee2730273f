#include "daemon/host/jack/format.h"

Format format_of_scene(const Scene *scene, int rate)
{
    Format format = {rate, scene->inputs, scene->channels};
    FOR_EACH_PLAN (plan, scene)
        format.names = (format.names * 31 + g_str_hash(plan->section->name)) * 31 + plan->channels;
    return format;
}
