#include "clients/ctl/save/change.h"

#include "clients/ctl/snapshot.h"
#include "protocol/schema/members.h"
#include "protocol/text/name.h"

enum { ADDRESS, KIND, NAME, KEY, VALUE, OLD_VALUE, LINE, SECTION_END, ATOMS };

bool change_read(Change *change, const Message *reply)
{
    if (!g_str_equal(reply->address, "/server/changes") || reply->count < ATOMS)
        return false;
    *change = (Change){.address = reply_text(reply, ADDRESS),
                       .name = reply_text(reply, NAME),
                       .key_name = reply_text(reply, KEY),
                       .value = reply_text(reply, VALUE),
                       .line = (int)reply_number(reply, LINE),
                       .section_end = (int)reply_number(reply, SECTION_END)};
    if (!schema_find_kind(reply_text(reply, KIND), true, &change->kind, NULL))
        return false;
    if (KINDS[change->kind].has_main && name_equal(change->name, MAIN_NAME))
        change->name = "";
    return member_or_key_find(change->kind, change->key_name, false, &change->key, NULL);
}
