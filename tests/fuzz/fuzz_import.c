// Any bytes as another program's file: it is refused with a reason, or a layout becomes a good
// scene.

#include <stdlib.h>

#include "daemon/scene/import/import.h"
#include "tests/fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = NULL;
    size_t length;
    g_autoptr(GError) error = NULL;
    FILE *out = open_memstream(&text, &length);
    bool is_done = import_file(input_as_file(bytes, size), out, &error);
    fclose(out);
    g_assert(is_done == !error && is_done == (length > 0));
    if (strstr(text, "\nlayout = custom\n")) {
        g_autoptr(Scene) scene = input_as_scene((const uint8_t *)text, length);
        g_assert(scene);
    }
    return 0;
}
