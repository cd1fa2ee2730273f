#include "daemon/host/net/udp.h"

#include <errno.h>
#include <linux/sock_diag.h>

#include "daemon/host/net/udp_source.h"
#include "protocol/osc/packet.h"

enum { PACKETS_PER_READ = 32, READS_PER_TURN = 32, BUFFER_BYTES = 4 << 20 };
enum { PACKETS_PER_WARNING = 256 }; // making a line costs more than dropping a packet

struct Udp {
    const Sockets *sockets;
    Intake *intake;
    uint32_t overflows, kernel_drops[SOCKETS_MAX + 1];
    struct mmsghdr headers[PACKETS_PER_READ];
    struct iovec vectors[PACKETS_PER_READ];
    SocketAddress senders[PACKETS_PER_READ];
    SourceNote notes[PACKETS_PER_READ];
    char packets[PACKETS_PER_READ][OSC_PACKET_MAX]; // no datagram is longer
};

// Linux reports twice what it granted.
static int buffer_bytes(int fd)
{
    return socket_get_option(fd, SO_RCVBUF) / 2;
}

static void warn_of_buffer(int fd, const char *what)
{
    int bytes = buffer_bytes(fd);
    if (bytes < BUFFER_BYTES)
        log_limited(LOG_LOST_PACKET,
                    "%s: the kernel allows a buffer of only %d kB; run `sysctl -w "
                    "net.core.rmem_max=%d` and restart, or send by TCP",
                    what, bytes / 1024, BUFFER_BYTES);
    else
        log_limited(LOG_LOST_PACKET,
                    "%s: they overran a buffer of %d kB; send fewer, in bundles, or by TCP", what,
                    bytes / 1024);
}

static void enlarge_buffers(int fd)
{
    socket_set_option(fd, SOL_SOCKET, SO_SNDBUF, BUFFER_BYTES);
    if (buffer_bytes(fd) < BUFFER_BYTES) // a service manager may have given it more
        socket_set_option(fd, SOL_SOCKET, SO_RCVBUF, BUFFER_BYTES);
    if (buffer_bytes(fd) < BUFFER_BYTES)
        warn_of_buffer(fd, "bursts of UDP packets may be lost");
}

void udp_prepare_socket(Udp *udp, int socket_number)
{
    const Socket *socket = &udp->sockets->each[socket_number];
    udp->kernel_drops[socket_number] = 0;
    enlarge_buffers(socket->fd);
    udp_source_ask(socket);
}

Udp *udp_new(const Sockets *sockets, Intake *intake)
{
    Udp *udp = g_new0(Udp, 1);
    udp->sockets = sockets;
    udp->intake = intake;
    for (int i = 0; i < PACKETS_PER_READ; i++) {
        udp->vectors[i] = (struct iovec){udp->packets[i], OSC_PACKET_MAX};
        udp->headers[i].msg_hdr = (struct msghdr){.msg_name = &udp->senders[i],
                                                  .msg_iov = &udp->vectors[i],
                                                  .msg_iovlen = 1,
                                                  .msg_control = &udp->notes[i]};
    }
    for (int i = 0; i < sockets->count; i++)
        if (!sockets->each[i].is_tcp)
            udp_prepare_socket(udp, i);
    return udp;
}

// SO_RXQ_OVFL would tell of a burst's lost tail only with the next packet, which may never come.
static void count_kernel_drops(Udp *udp, int socket_number)
{
    int fd = udp->sockets->each[socket_number].fd;
    uint32_t memory[SK_MEMINFO_VARS], *known = &udp->kernel_drops[socket_number];
    socklen_t size = sizeof memory;
    if (getsockopt(fd, SOL_SOCKET, SO_MEMINFO, memory, &size) || memory[SK_MEMINFO_DROPS] == *known)
        return;
    udp->intake->dropped += memory[SK_MEMINFO_DROPS] - *known;
    *known = memory[SK_MEMINFO_DROPS];
    warn_of_buffer(fd, "UDP packets were lost");
}

static void note_overflow(Udp *udp, const Peer *from)
{
    char text[ADDRESS_TEXT_SIZE];
    if (udp->overflows++ % PACKETS_PER_WARNING == 0)
        log_limited(LOG_LOST_PACKET,
                    "UDP packets from %s were lost: they come faster than they can be handled",
                    address_to_text(&from->address, text));
    udp->intake->dropped++;
}

static int receive_packets(Udp *udp, int socket_number)
{
    for (int i = 0; i < PACKETS_PER_READ; i++) {
        udp->headers[i].msg_hdr.msg_namelen = sizeof(SocketAddress);
        udp->headers[i].msg_hdr.msg_controllen = sizeof(SourceNote);
    }
    int count =
        recvmmsg(udp->sockets->each[socket_number].fd, udp->headers, PACKETS_PER_READ, 0, NULL);
    for (int i = 0; i < count; i++) {
        Peer from = {PEER_UDP, socket_number, address_from_socket(&udp->senders[i]),
                     udp_source_read(&udp->headers[i].msg_hdr)};
        if (intake_admits(udp->intake, &from.address) &&
            !inbox_add(&udp->intake->inbox, &from, udp->packets[i], udp->headers[i].msg_len))
            note_overflow(udp, &from);
    }
    return count;
}

void udp_receive(Udp *udp, int socket_number)
{
    for (int i = 0; i < READS_PER_TURN; i++)
        if (receive_packets(udp, socket_number) < PACKETS_PER_READ)
            break;
    count_kernel_drops(udp, socket_number);
}

void udp_send(Udp *udp, const Peer *to, const GByteArray *packet)
{
    const Socket *via = &udp->sockets->each[to->number];
    SocketAddress raw;
    socklen_t size = address_to_socket(&to->address, via->family, &raw);
    struct msghdr reply = {&raw, size, &(struct iovec){packet->data, packet->len}, 1};
    SourceNote note;
    udp_source_write(&reply, &note, to->reached);
    if (sendmsg(via->fd, &reply, 0) >= 0)
        return;
    const char *cause = g_strerror(errno);
    char text[ADDRESS_TEXT_SIZE];
    udp->intake->dropped++;
    log_limited(LOG_LOST_REPLY, "a UDP reply to %s was lost: %s; TCP loses none",
                address_to_text(&to->address, text), cause);
}
