// hold FILE
//
// Makes whoever opens the file wait, until this is ended or the kernel's lease-break-time is up. It
// prints "held" once that is so, and "wanted" once someone waits.

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGIO);
    sigprocmask(SIG_BLOCK, &wanted, NULL);
    int fd = argc == 2 ? open(argv[1], O_RDONLY) : -1;
    if (fd < 0 || fcntl(fd, F_SETLEASE, F_WRLCK)) {
        perror("hold");
        return EXIT_FAILURE;
    }
    dprintf(STDOUT_FILENO, "held\n");
    sigwaitinfo(&wanted, NULL);
    dprintf(STDOUT_FILENO, "wanted\n");
    pause();
}
