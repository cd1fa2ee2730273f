// A socket on all of a machine's addresses must answer from the one that was asked, or a client
// with a connected socket hears nothing. Left alone, the kernel chooses by the route back.
#pragma once

#include <stdalign.h>

#include "daemon/host/net/sockets.h"

// Room for a packet's control messages. One of IPv4 on an IPv6 socket has both kinds.
typedef struct {
    alignas(struct cmsghdr) char bytes[CMSG_SPACE(sizeof(struct in_pktinfo)) +
                                       CMSG_SPACE(sizeof(struct in6_pktinfo))];
} SourceNote;

// If the socket is on all addresses, has the kernel say which one each packet reached.
void udp_source_ask(const Socket *socket);
// All zeros if the kernel has not said.
struct in6_addr udp_source_read(struct msghdr *received);
void udp_source_write(struct msghdr *reply, SourceNote *note, struct in6_addr source);
