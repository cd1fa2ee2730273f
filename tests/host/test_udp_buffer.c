// What is said of a UDP socket's buffer, whatever net.core.rmem_max is on this machine.

#include <sys/syscall.h>
#include <unistd.h>

#include "daemon/host/net/network.h"
#include "protocol/osc/endpoint.h"
#include "tests/support/logged.h"
#include "tests/support/text.h"

enum { DEBIAN_MAX = 208 << 10, WANTED = 4 << 20 };

static int allowed, granted;

// These two stand in for the C library's, and treat SO_RCVBUF as socket(7) says.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int setsockopt(int fd, int level, int option, const void *value, socklen_t size)
{
    if (level != SOL_SOCKET || option != SO_RCVBUF)
        return (int)syscall(SYS_setsockopt, fd, level, option, value, size);
    granted = MIN(*(const int *)value, allowed);
    // The real buffer is the least there is, so that a few packets overrun it.
    return (int)syscall(SYS_setsockopt, fd, level, option, &(int){0}, size);
}

int getsockopt(int fd, int level, int option, void *value, socklen_t *size)
{
    if (level != SOL_SOCKET || option != SO_RCVBUF)
        return (int)syscall(SYS_getsockopt, fd, level, option, value, size);
    *(int *)value = 2 * granted;
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static Network *open_with(int at_first, int at_most)
{
    granted = at_first;
    allowed = at_most;
    logged_begin();
    Network *network = network_open("127.0.0.1:0", NULL, NULL, 0, NULL);
    assert_non_null(network);
    return network;
}

static void ignore_packet(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const Peer *from,
                          G_GNUC_UNUSED const void *bytes, G_GNUC_UNUSED size_t size)
{
}

static void overrun(Network *network)
{
    Endpoint endpoint;
    assert_true(endpoint_parse(&endpoint, network_address(network), NULL));
    struct sockaddr_in to = {AF_INET, htons(endpoint.port), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    for (int i = 0; i < 100; i++)
        assert_int_equal(sendto(fd, "/a\0\0,\0\0", 8, 0, (struct sockaddr *)&to, sizeof to), 8);
    close(fd);
    for (int tries = 0; !network_dropped(network); tries++) {
        assert_true(tries < 5000);
        network_poll(network, 2, ignore_packet, NULL);
    }
}

static void assert_only_warning(const char *what, const char *advice)
{
    g_autofree char *warning = logged_take();
    assert_non_null(warning);
    assert_contains(warning, what);
    assert_contains(warning, advice);
    assert_null(logged_take());
}

TEST(a_small_buffer_is_told_of_with_its_cure)
{
    const char *cure = "only 208 kB; run `sysctl -w net.core.rmem_max=4194304`";
    Network *network = open_with(DEBIAN_MAX / 2, DEBIAN_MAX);
    assert_only_warning("may be lost", cure);
    overrun(network);
    assert_only_warning("were lost", cure);
    network_close(network);
}

TEST(with_a_full_buffer_only_the_sender_can_help)
{
    Network *network = open_with(DEBIAN_MAX / 2, WANTED);
    assert_null(logged_take());
    overrun(network);
    assert_only_warning("were lost", "a buffer of 4096 kB; send fewer");
    network_close(network);
}

TEST(what_a_service_manager_gave_is_kept)
{
    Network *network = open_with(2 * WANTED, DEBIAN_MAX);
    assert_int_equal(granted, 2 * WANTED);
    assert_null(logged_take());
    network_close(network);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_buffer_is_told_of_with_its_cure),
        cmocka_unit_test(with_a_full_buffer_only_the_sender_can_help),
        cmocka_unit_test(what_a_service_manager_gave_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
