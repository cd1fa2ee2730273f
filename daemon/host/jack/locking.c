#include "daemon/host/jack/locking.h"

#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include "daemon/base/log.h"

// The program itself has no name in this list.
static bool runs_on_audio_thread(const char *path)
{
    return !*path || strstr(path, "/libm.so") || strstr(path, "/libc.so") ||
           strstr(path, "/libjack.so");
}

// Code that has not run yet, such as a reverb's, must not wait for the disk when it first does.
static int lock_code(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (int i = 0; runs_on_audio_thread(object->dlpi_name) && i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD)
            mlock((void *)(object->dlpi_addr + segment->p_vaddr), segment->p_filesz);
    }
    return 0;
}

static bool lift_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_MEMLOCK, &limit) || limit.rlim_max != RLIM_INFINITY)
        return false;
    limit.rlim_cur = RLIM_INFINITY;
    return setrlimit(RLIMIT_MEMLOCK, &limit) == 0;
}

// Under a limit, locking future memory would make allocations fail, JACK's first. MCL_ONFAULT
// leaves out what is never touched, such as most of Assimp, Embree and each thread's stack.
void lock_memory(void)
{
    bool is_locked = lift_limit() && mlockall(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT) == 0;
    dl_iterate_phdr(lock_code, NULL);
    struct sysinfo machine;
    if (!is_locked && sysinfo(&machine) == 0 && machine.totalswap > 0)
        log_line("sounds may be swapped out, since locked memory is limited; `ulimit -l unlimited` "
                 "or the audio group's limits would allow locking them");
}
