#include "platform.h"

#include <errno.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

double platform_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool platform_random(uint32_t *number)
{
    return getentropy(number, sizeof *number) == 0;
}

bool platform_begin(void)
{
    return true;
}

void platform_end(void)
{
}

bool platform_connect(Socket *udp, const struct addrinfo *server)
{
    *udp = socket(server->ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (*udp < 0)
        return false;
    if (connect(*udp, server->ai_addr, server->ai_addrlen) == 0)
        return true;
    close(*udp);
    return false;
}

void platform_close(Socket udp)
{
    close(udp);
}

bool platform_had_no_room(void)
{
    return errno == EAGAIN || errno == ENOBUFS;
}
