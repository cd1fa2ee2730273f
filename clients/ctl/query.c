#include "clients/ctl/query.h"

Message *query_new(const Target *target, const char *address)
{
    if (!target->output)
        return message_copy(&(Message){.address = address});
    g_autofree char *get = g_strconcat("/output/", target->output, "/get", NULL);
    return message_copy(&MESSAGE(get, TEXT_ATOM(address)));
}

Message query_unwrap(const Message *reply)
{
    bool is_wrapped = g_str_has_prefix(reply->address, "/output/") &&
                      g_str_has_suffix(reply->address, "/get") && reply->count > 0 &&
                      reply->atoms[0].type == ATOM_TEXT;
    return is_wrapped ? (Message){reply->atoms[0].text, reply->count - 1, reply->atoms + 1}
                      : *reply;
}
