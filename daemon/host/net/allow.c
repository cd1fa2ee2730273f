#include "daemon/host/net/allow.h"

#include <string.h>

typedef struct {
    Address base;
    int bits; // of the 128
} Subnet;

static bool parse_subnet(Subnet *subnet, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    guint64 width = strchr(text, ':') ? 128 : 32, bits = width;
    if (!address_parse(&subnet->base, parts[0], 0) ||
        (parts[1] && !g_ascii_string_to_unsigned(parts[1], 10, 0, width, &bits, NULL)))
        return false;
    subnet->bits = (int)(128 - width + bits);
    return true;
}

AllowList *allow_parse(const char *text, GError **error)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Subnet));
    g_auto(GStrv) items = g_strsplit_set(text ? text : "", ", \t", -1);
    for (char **item = items; *item; item++) {
        if (!**item)
            continue;
        Subnet subnet;
        if (!parse_subnet(&subnet, *item))
            return refuse_null(
                error,
                "allow: \"%.80s\" is not an address or a network, as in 192.168.1.20, "
                "192.168.1.0/24 or fd00::/8",
                *item);
        g_array_append_val(list, subnet);
    }
    return g_steal_pointer(&list);
}

// The families stay apart, or ::/0 would let in all of IPv4 too.
static bool subnet_holds(const Subnet *subnet, const Address *address)
{
    const guint8 *a = subnet->base.sin6_addr.s6_addr, *b = address->sin6_addr.s6_addr;
    int whole = subnet->bits / 8, rest = subnet->bits % 8;
    return address_family(&subnet->base) == address_family(address) && !memcmp(a, b, whole) &&
           (rest == 0 || (a[whole] ^ b[whole]) >> (8 - rest) == 0);
}

bool allow_admits(const AllowList *list, const Address *sender)
{
    for (guint i = 0; i < list->len; i++)
        if (subnet_holds(&g_array_index(list, Subnet, i), sender))
            return true;
    return address_is_loopback(sender);
}

bool allow_check_listening(const AllowList *list, const Address *bound, GError **error)
{
    char text[ADDRESS_TEXT_SIZE];
    return list->len || address_is_loopback(bound) ||
           refuse(error,
                  "other machines can reach %s, and OSC has no passwords; say who may send in "
                  "[server], as in allow = 192.168.1.0/24",
                  address_to_text(bound, text));
}
