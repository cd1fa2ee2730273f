#include "daemon/control/things/dump_lines.h"

// A microsecond names one frame at any rate.
Atom dump_seconds(double seconds)
{
    return DOUBLE_ATOM(round(seconds * 1e6) / 1e6);
}

Atom dump_frames(const DumpLines *lines, Frame frames)
{
    return dump_seconds((double)frames / lines->tree->timeline.rate);
}

Atom dump_time_until(const DumpLines *lines, Frame frame)
{
    return dump_frames(lines, MAX(frame - lines->frame, 1));
}

void dump_add(DumpLines *lines, Atom atom)
{
    g_array_append_val(lines->atoms, atom);
}

void dump_add_value(DumpLines *lines, const Setting *setting)
{
    // A list is one string, since it may stand among a spawn's other keys.
    if (KEYS[setting->key].type == TYPE_NAMES) {
        g_autofree char *list = g_strjoinv(" ", setting->words);
        return dump_add(lines, TEXT_ATOM(g_string_chunk_insert_const(lines->lists, list)));
    }
    setting_append_atoms(setting, setting_real_type(setting), lines->atoms);
}

void dump_line(DumpLines *lines, const Thing *thing, KeyId key)
{
    bool is_root = !thing || (kind_is_player(thing->kind) && !thing->name);
    g_autoptr(GString) address = g_string_sized_new(64);
    schema_append_address(address, is_root ? KIND_ROOT : thing->kind,
                          is_root ? NULL : thing_short_name(thing), key);
    Message line = {address->str, (int)lines->atoms->len, (Atom *)lines->atoms->data};
    bool is_ending = key == KEY_AT || kind_is_player(KEYS[key].refers);
    g_queue_push_tail(is_ending ? &lines->ending : &lines->ready, message_copy(&line));
    g_array_set_size(lines->atoms, 0);
}

void dump_settings(DumpLines *lines, const Thing *thing)
{
    for (guint i = 0; thing->settings && i < thing->settings->len; i++) {
        const Setting *setting = thing->settings->pdata[i];
        dump_add_value(lines, setting);
        if (setting->key == KEY_VALUE)
            dump_add(lines, INTEGER_ATOM(0)); // and not with the parameter's own glide
        bool is_jump = setting->key == KEY_POSITION && thing->kind == KIND_LISTENER;
        dump_line(lines, thing, is_jump ? KEY_TELEPORT : setting->key);
    }
}

void dump_timer(DumpLines *lines, const Thing *thing, const Timer *timer, KeyId key)
{
    if (!timer->place)
        return;
    dump_add(lines, dump_time_until(lines, timer->frame));
    dump_line(lines, thing, key);
}
