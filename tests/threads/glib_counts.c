// Linked into the ThreadSanitizer's build, which cannot see the atomics inside GLib. It says what
// a reference count does: all that each holder did comes before what the last one does.

#include <sanitizer/tsan_interface.h>
#include <stddef.h>

typedef void Clear(void *box);

// NOLINTBEGIN(*reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker gives these names
void __real_g_atomic_rc_box_release_full(void *box, Clear *clear);

static _Thread_local Clear *wanted;

static void clear_as_last(void *box)
{
    __tsan_acquire(box);
    if (wanted)
        wanted(box);
}

void __wrap_g_atomic_rc_box_release_full(void *box, Clear *clear)
{
    __tsan_release(box);
    wanted = clear;
    __real_g_atomic_rc_box_release_full(box, clear_as_last);
}

void __wrap_g_atomic_rc_box_release(void *box)
{
    __wrap_g_atomic_rc_box_release_full(box, NULL);
}
// NOLINTEND(*reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
