// The server's sockets: OSC over UDP and TCP on one port. For one thread only.
#pragma once

#include "daemon/host/net/intake.h"
#include "protocol/osc/message.h"

typedef struct Network Network;

// Checks syntax and policy as network_open() does, and opens nothing.
bool network_check(const char *listen, const char *allow, GError **error);

// `listen` is as in protocol/osc/endpoint.h, where port 0 picks a free one. `allow` may be NULL on
// loopback. Inherited sockets are used in place of `listen`, and are closed with the network, or
// at once if it is refused.
Network *network_open(const char *listen, const char *allow, const int *inherited_fds,
                      int inherited_count, GError **error);
void network_close(Network *network);

// Changes who may send, and keeps the sockets. A refusal changes nothing.
bool network_allow(Network *network, const char *allow, GError **error);
// Opens, moves or, if `listen` is NULL, closes the UDP port for ADM-OSC. What comes to it is
// answered at `reply_port` of its sender's host. After a refusal it may be closed.
bool network_listen_for_adm(Network *network, const char *listen, const char *allow, int reply_port,
                            GError **error);
// Whether the peer has sent to that port.
bool network_is_adm(const Peer *peer);
// Sends what TCP can take now, as before closing.
void network_flush(Network *network);

// HOST:PORT as bound; of several sockets, the first.
const char *network_address(const Network *network);

// Waits for input or a signal, then gives the senders a turn, as in inbox.h. Not for a handler.
void network_poll(Network *network, int timeout_ms, PacketHandler *handler, void *context);

// Never blocks, and reaches each destination once. A handler may call it. What goes by TCP leaves
// as network_poll() begins and ends, so that many replies share a system call.
void network_send(Network *network, const Peer *to, int count, const Message *message);

// See reply_ports.h. It means nothing for TCP.
void network_set_reply_port(Network *network, const Peer *peer, int port);

// False only for a TCP connection that has closed.
bool network_is_connected(const Network *network, const Peer *peer);

// The bytes of replies that a TCP client has yet to take.
size_t network_backlog(const Network *network, const Peer *peer);

// Packets that found no room, UDP replies that could not be sent, and slow readers cut off.
uint64_t network_dropped(Network *network);

// As in "udp 127.0.0.1:50312".
void network_describe(const Peer *peer, char *buffer, size_t size);
