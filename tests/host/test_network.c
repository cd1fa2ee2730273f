#include <unistd.h>

#include "daemon/host/net/network.h"
#include "daemon/host/net/reply_ports.h"
#include "daemon/host/net/sockets.h"
#include "daemon/host/net/tcp.h"
#include "protocol/osc/endpoint.h"
#include "tests/support/logged.h"
#include "tests/support/text.h"

// One message without arguments: bare, in SLIP, and after its length.
#define PING "/a\0\0,\0\0\0"
#define SLIP_PING "\xC0" PING "\xC0"
#define COUNTED_PING "\0\0\0\x08" PING
#define BYTES(literal) (literal), sizeof(literal) - 1

// Only a failing test waits as long as this allows.
#define POLL_UNTIL(condition)                        \
    for (int tries = 0; !(condition); tries++) {     \
        assert_true(tries < 5000);                   \
        network_poll(network, 2, note_packet, NULL); \
    }

static const Message ping = {.address = "/a"};
static Network *network;
static Peer sender;
static int packets;

static void note_packet(G_GNUC_UNUSED void *context, const Peer *from, const void *bytes,
                        size_t size)
{
    assert_int_equal(size, 8);
    assert_memory_equal(bytes, PING, 8);
    sender = *from;
    packets++;
}

static void restart(const char *listen)
{
    network_close(network);
    logged_begin();
    network = network_open(listen, NULL, NULL, 0, NULL);
    packets = 0;
}

static int dial_host(const char *host, int type)
{
    Endpoint endpoint;
    Address address;
    SocketAddress raw;
    assert_true(endpoint_parse(&endpoint, network_address(network), NULL));
    assert_true(address_parse(&address, host ? host : endpoint.host, endpoint.port));
    int family = address_family(&address), fd = socket(family, type, 0);
    assert_int_equal(connect(fd, &raw.any, address_to_socket(&address, family, &raw)), 0);
    return fd;
}

static int dial(int type)
{
    return dial_host(NULL, type);
}

static Peer say(int fd, const char *bytes, size_t size)
{
    int before = packets;
    assert_int_equal(write(fd, bytes, size), size);
    POLL_UNTIL(packets > before);
    return sender;
}

static void hear(int fd, const char *expected, size_t size)
{
    char bytes[64];
    ssize_t got;
    POLL_UNTIL((got = recv(fd, bytes, sizeof bytes, MSG_DONTWAIT)) >= 0);
    assert_int_equal(got, size);
    assert_memory_equal(bytes, expected, size);
}

static void assert_warned(const char *part)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (char *line; (line = logged_take()); g_free(line))
        g_string_append(all, line);
    assert_contains(all->str, part);
}

static void converse(int type, const char *bytes, size_t size)
{
    int fd = dial(type);
    Peer peer = say(fd, bytes, size);
    network_send(network, (Peer[]){peer, peer}, 2, &ping);
    hear(fd, bytes, size);
    assert_int_equal(recv(fd, &(char){0}, 1, MSG_DONTWAIT), -1);
    close(fd);
}

TEST(replies_come_once_and_in_the_senders_framing)
{
    restart("0");
    converse(SOCK_DGRAM, BYTES(PING));
    converse(SOCK_STREAM, BYTES(SLIP_PING));
    converse(SOCK_STREAM, BYTES(COUNTED_PING));
    GError *error = NULL;
    assert_null(network_open(network_address(network), NULL, NULL, 0, &error));
    assert_refusal(&error, "another port");
}

// The route back to 127.0.0.1 would give the reply that source.
TEST(a_reply_leaves_from_the_address_that_was_asked)
{
    const char *const everywhere[] = {"0.0.0.0:0", "[::]:0"};
    for (size_t i = 0; i < G_N_ELEMENTS(everywhere); i++) {
        network_close(network);
        network = network_open(everywhere[i], "127.0.0.0/8", NULL, 0, NULL);
        if (i > 0 && !network)
            skip();
        int fd = dial_host("127.0.1.1", SOCK_DGRAM);
        Peer peer = say(fd, BYTES(PING));
        network_send(network, &peer, 1, &ping);
        hear(fd, BYTES(PING));
        close(fd);
    }
}

TEST(ipv6_works_too)
{
    Address loopback;
    assert_true(address_parse(&loopback, "::1", 0));
    if (!address_is_this_machine(&loopback))
        skip();
    restart("[::1]:0");
    converse(SOCK_DGRAM, BYTES(PING));
    converse(SOCK_STREAM, BYTES(SLIP_PING));
}

static bool admits(const char *allow, const char *host)
{
    g_autoptr(GArray) list = allow_parse(allow, NULL);
    Address address;
    assert_true(address_parse(&address, host, 1));
    return allow_admits(list, &address);
}

TEST(other_machines_need_allow)
{
    assert_false(network_check("0.0.0.0:7733", NULL, NULL));
    assert_false(network_check("[::]:7733", " ", NULL));
    assert_false(network_check("7733", "192.0.2.0/33", NULL));
    assert_false(network_check("7733", "192.0.2", NULL));
    assert_true(network_check("0.0.0.0:7733", "192.0.2.0/24, 2001:db8::/32", NULL));
    assert_true(admits("192.0.2.0/25", "192.0.2.127"));
    assert_false(admits("192.0.2.0/25", "192.0.2.128"));
    assert_true(admits("2001:db8::1", "2001:db8::1"));
    assert_false(admits("::/0", "192.0.2.1"));
    assert_true(admits(NULL, "127.0.0.2"));
}

TEST(inherited_sockets_serve_and_obey_the_same_rule)
{
    GError *error = NULL;
    int unbound = socket(AF_INET, SOCK_DGRAM, 0); // its address reads as 0.0.0.0
    assert_null(network_open("0", NULL, &unbound, 1, &error));
    assert_refusal(&error, "allow");
    Sockets given = {0};
    Address address;
    assert_true(address_parse(&address, "localhost", 0) && sockets_open(&given, &address, NULL));
    network_close(network);
    network = network_open("unused", NULL, (int[]){given.each[1].fd, given.each[0].fd}, 2, NULL);
    converse(SOCK_DGRAM, BYTES(PING));
    converse(SOCK_STREAM, BYTES(COUNTED_PING));
}

TEST(a_reply_port_serves_its_sender_and_its_host)
{
    restart("0");
    int fds[3];
    Peer peers[3]; // one listens, one names its port, and one only sends
    for (int i = 0; i < 3; i++)
        peers[i] = say(fds[i] = dial(SOCK_DGRAM), BYTES(PING));
    network_set_reply_port(network, &peers[1], ntohs(peers[0].address.sin6_port));
    network_send(network, &peers[2], 1, &ping);
    hear(fds[0], BYTES(PING));
    hear(fds[2], BYTES(PING));
    network_send(network, &peers[1], 2, &ping);
    hear(fds[0], BYTES(PING));
    hear(fds[2], BYTES(PING));
    network_set_reply_port(network, &peers[2], 0);
    network_send(network, &peers[2], 1, &ping);
    hear(fds[2], BYTES(PING));
    for (int i = 0; i < 3; i++) {
        assert_int_equal(recv(fds[i], &(char){0}, 1, MSG_DONTWAIT), -1);
        close(fds[i]);
    }
    Endpoint own;
    assert_true(endpoint_parse(&own, network_address(network), NULL));
    network_set_reply_port(network, &peers[1], own.port);
    assert_warned("server's own");
}

TEST(reply_ports_are_bounded)
{
    ReplyPorts ports;
    reply_ports_init(&ports);
    for (int i = 1; i < 2 * REPLY_PORTS_MAX; i++)
        reply_ports_set(&ports, &(Peer){.type = PEER_UDP, .address.sin6_port = i}, 9);
    assert_int_equal(g_hash_table_size(ports.entries), REPLY_PORTS_MAX);
    reply_ports_clear(&ports);
}

TEST(every_lost_packet_is_counted)
{
    enum { FLOOD = 60000 };
    restart("0");
    int fd = dial(SOCK_DGRAM);
    for (int i = 0; i < FLOOD; i++)
        assert_int_equal(write(fd, PING, 8), 8);
    POLL_UNTIL(packets + network_dropped(network) == FLOOD);
    assert_warned("were lost");
    close(fd);
}

TEST(a_web_page_can_do_nothing)
{
    restart("0");
    int fd = dial(SOCK_STREAM);
    assert_true(write(fd, BYTES("POST / HTTP/1.1\r\n\r\n" SLIP_PING)) > 0);
    hear(fd, "", 0);
    assert_int_equal(packets, 0);
    assert_warned("not OSC");
    close(fd);
}

TEST(a_long_dump_arrives_after_a_half_close)
{
    enum { LINES = 100000, LINE_BYTES = 4 + 8 + 104 };
    restart("0");
    int fd = dial(SOCK_STREAM);
    Peer peer = say(fd, BYTES(COUNTED_PING));
    shutdown(fd, SHUT_WR);
    network_poll(network, 100, note_packet, NULL);
    g_autofree char *line = g_strnfill(100, 'x');
    for (int i = 0; i < LINES; i++)
        network_send(network, &peer, 1, &MESSAGE("/a", TEXT_ATOM(line)));
    static char bytes[1 << 20];
    for (ssize_t total = 0, got; total < LINES * LINE_BYTES; total += got)
        POLL_UNTIL((got = recv(fd, bytes, sizeof bytes, MSG_DONTWAIT)) > 0);
    close(fd);
}

TEST(a_slow_reader_is_dropped_alone)
{
    restart("0");
    int slow = dial(SOCK_STREAM);
    Peer peer = say(slow, BYTES(COUNTED_PING "\0\0"));
    g_autofree char *line = g_strnfill(60000, 'x');
    for (int i = 0; i < 2 * TCP_BACKLOG_MAX / 60000; i++) {
        network_send(network, &peer, 1, &MESSAGE("/a", TEXT_ATOM(line)));
        if (i % 300 == 0)
            converse(SOCK_STREAM, BYTES(SLIP_PING));
    }
    assert_false(network_is_connected(network, &peer));
    assert_int_equal(network_dropped(network), 1);
    close(slow);
}

// From 127.0.0.HOST.
static int dial_from(int host)
{
    Endpoint endpoint;
    assert_true(endpoint_parse(&endpoint, network_address(network), NULL));
    struct sockaddr_in from = {AF_INET, 0, {htonl(INADDR_LOOPBACK - 1 + host)}};
    struct sockaddr_in to = {AF_INET, htons(endpoint.port), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(fd, (struct sockaddr *)&from, sizeof from), 0);
    assert_int_equal(connect(fd, (struct sockaddr *)&to, sizeof to), 0);
    return fd;
}

TEST(the_idlest_connection_of_a_greedy_machine_gives_way)
{
    restart("0");
    int fds[TCP_CONNECTIONS_MAX];
    Peer peers[TCP_CONNECTIONS_MAX];
    for (int i = 0; i < TCP_CONNECTIONS_MAX; i++)
        peers[i] = say(fds[i] = dial_from(i ? 1 : 2), BYTES(SLIP_PING));
    say(fds[1], BYTES(SLIP_PING));
    converse(SOCK_STREAM, BYTES(SLIP_PING));
    assert_warned("idlest");
    for (int i = 0; i < TCP_CONNECTIONS_MAX; i++) {
        assert_int_equal(network_is_connected(network, &peers[i]), i != 2);
        close(fds[i]);
    }
}

TEST(connections_are_limited_and_finished_ones_give_way)
{
    restart("0");
    int fds[TCP_CONNECTIONS_MAX];
    for (int i = 0; i < TCP_CONNECTIONS_MAX; i++)
        say(fds[i] = dial_from(2 + i / TCP_CONNECTIONS_KEPT), BYTES(SLIP_PING));
    int extra = dial(SOCK_STREAM);
    hear(extra, "", 0);
    assert_warned("limit");
    close(extra);
    for (int i = 0; i < TCP_CONNECTIONS_MAX; i++)
        close(fds[i]);
    network_poll(network, 100, note_packet, NULL);
    converse(SOCK_STREAM, BYTES(SLIP_PING));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replies_come_once_and_in_the_senders_framing),
        cmocka_unit_test(a_reply_leaves_from_the_address_that_was_asked),
        cmocka_unit_test(ipv6_works_too),
        cmocka_unit_test(other_machines_need_allow),
        cmocka_unit_test(inherited_sockets_serve_and_obey_the_same_rule),
        cmocka_unit_test(a_reply_port_serves_its_sender_and_its_host),
        cmocka_unit_test(reply_ports_are_bounded),
        cmocka_unit_test(every_lost_packet_is_counted),
        cmocka_unit_test(a_web_page_can_do_nothing),
        cmocka_unit_test(a_long_dump_arrives_after_a_half_close),
        cmocka_unit_test(a_slow_reader_is_dropped_alone),
        cmocka_unit_test(the_idlest_connection_of_a_greedy_machine_gives_way),
        cmocka_unit_test(connections_are_limited_and_finished_ones_give_way),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    network_close(network);
    return failures;
}
