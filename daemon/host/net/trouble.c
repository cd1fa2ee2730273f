#include "daemon/host/net/trouble.h"

void troubles_warn(Troubles *troubles, Trouble kind, const char *format, ...)
{
    int64_t now = g_get_monotonic_time();
    if (troubles->warnings[kind] || now < troubles->quiet_until[kind])
        return;
    troubles->quiet_until[kind] = now + G_TIME_SPAN_MINUTE;
    va_list arguments;
    va_start(arguments, format);
    troubles->warnings[kind] = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

char *troubles_take_warning(Troubles *troubles)
{
    for (Trouble kind = 0; kind < TROUBLE_COUNT; kind++)
        if (troubles->warnings[kind])
            return g_steal_pointer(&troubles->warnings[kind]);
    return NULL;
}

void troubles_clear(Troubles *troubles)
{
    for (Trouble kind = 0; kind < TROUBLE_COUNT; kind++)
        g_clear_pointer(&troubles->warnings[kind], g_free);
}
