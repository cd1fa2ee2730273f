// notices PATH
//
// Stands in for systemd's notification socket, and prints all that is sent there.

#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "protocol/error.h"

int main(int argc, char **argv)
{
    struct sockaddr_un address = {AF_UNIX};
    if (argc != 2 ||
        g_strlcpy(address.sun_path, argv[1], sizeof address.sun_path) >= sizeof address.sun_path) {
        fputs("Usage: notices PATH\n", stderr);
        return EXIT_USAGE;
    }
    int fd = socket(AF_UNIX, SOCK_DGRAM, 0);
    if (fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0) {
        char text[4096];
        for (ssize_t size; (size = recv(fd, text, sizeof text, 0)) >= 0; fflush(stdout))
            printf("%.*s\n", (int)size, text);
    }
    perror("notices");
    return EXIT_REFUSED;
}
