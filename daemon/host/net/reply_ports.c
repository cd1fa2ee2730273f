#include "daemon/host/net/reply_ports.h"

typedef struct {
    Peer sender; // with port 0, all of its host; first, so that a Peer finds the entry
    int port;
    uint64_t last_use;
} ReplyPort;

void reply_ports_init(ReplyPorts *ports)
{
    *ports = (ReplyPorts){g_hash_table_new_full(peer_hash_func, peer_equal_func, g_free, NULL), 0};
}

void reply_ports_clear(ReplyPorts *ports)
{
    g_clear_pointer(&ports->entries, g_hash_table_unref);
}

static Peer at_port(const Peer *peer, int port)
{
    Peer moved = *peer;
    moved.address.sin6_port = htons(port);
    return moved;
}

// 0 if there is none.
static int find_port(ReplyPorts *ports, const Peer *sender)
{
    ReplyPort *entry = g_hash_table_lookup(ports->entries, sender);
    if (!entry)
        return 0;
    entry->last_use = ++ports->uses;
    return entry->port;
}

static void forget_stalest(ReplyPorts *ports)
{
    GHashTableIter iter;
    const ReplyPort *stalest = NULL;
    g_hash_table_iter_init(&iter, ports->entries);
    for (gpointer entry; g_hash_table_iter_next(&iter, &entry, NULL);)
        if (!stalest || ((ReplyPort *)entry)->last_use < stalest->last_use)
            stalest = entry;
    g_hash_table_remove(ports->entries, stalest);
}

static void remember(ReplyPorts *ports, const Peer *sender, int port)
{
    ReplyPort entry = {*sender, port, ++ports->uses};
    g_hash_table_add(ports->entries, g_memdup2(&entry, sizeof entry));
    if (g_hash_table_size(ports->entries) > REPLY_PORTS_MAX)
        forget_stalest(ports);
}

void reply_ports_set(ReplyPorts *ports, const Peer *sender, int port)
{
    Peer host = at_port(sender, 0);
    if (port) {
        remember(ports, sender, port);
        remember(ports, &host, port);
        return;
    }
    int own = find_port(ports, sender);
    if (!own || own == find_port(ports, &host))
        g_hash_table_remove(ports->entries, &host);
    g_hash_table_remove(ports->entries, sender);
}

void reply_ports_route(ReplyPorts *ports, const Peer *sender, GArray *destinations)
{
    int port = find_port(ports, sender);
    if (!port) {
        Peer host = at_port(sender, 0);
        port = find_port(ports, &host);
        g_array_append_vals(destinations, sender, 1);
    }
    if (port) {
        Peer chosen = at_port(sender, port);
        g_array_append_val(destinations, chosen);
    }
}
