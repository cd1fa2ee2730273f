// All that differs between POSIX and Windows: the clock, randomness and the sockets' small print.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
typedef SOCKET Socket;
#else
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
typedef int Socket;
#endif

double platform_seconds(void);
bool platform_random(uint32_t *number);

// Sockets and look-ups may be used between these two. They may nest.
bool platform_begin(void);
void platform_end(void);

// A UDP socket that never waits and that no child inherits. False, with errno set, on failure.
bool platform_connect(Socket *udp, const struct addrinfo *server);
void platform_close(Socket udp);
// Whether the send that has just failed found no room.
bool platform_had_no_room(void);
