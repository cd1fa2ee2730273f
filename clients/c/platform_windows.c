// NOLINTNEXTLINE(bugprone-reserved-identifier): how the C runtime is asked for rand_s()
#define _CRT_RAND_S

#include "platform.h"

#include <errno.h>
#include <stdlib.h>

double platform_seconds(void)
{
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

bool platform_random(uint32_t *number)
{
    return rand_s(number) == 0;
}

bool platform_begin(void)
{
    WSADATA details;
    if (WSAStartup(MAKEWORD(2, 2), &details) == 0)
        return true;
    errno = ENETDOWN;
    return false;
}

void platform_end(void)
{
    WSACleanup();
}

bool platform_connect(Socket *udp, const struct addrinfo *server)
{
    *udp = WSASocketW(server->ai_family, SOCK_DGRAM, 0, NULL, 0,
                      WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (*udp != INVALID_SOCKET && ioctlsocket(*udp, FIONBIO, &(u_long){1}) == 0 &&
        connect(*udp, server->ai_addr, (int)server->ai_addrlen) == 0)
        return true;
    if (*udp != INVALID_SOCKET)
        closesocket(*udp);
    errno = ENETUNREACH; // Winsock's own codes are not errno's
    return false;
}

void platform_close(Socket udp)
{
    closesocket(udp);
}

bool platform_had_no_room(void)
{
    return WSAGetLastError() == WSAEWOULDBLOCK || WSAGetLastError() == WSAENOBUFS;
}
