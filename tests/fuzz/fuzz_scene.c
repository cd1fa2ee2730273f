// Any bytes as a scene file.

#include "tests/fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (may_name_a_folder(bytes, size))
        return -1;
    g_autoptr(Scene) scene = input_as_scene(bytes, size);
    return 0;
}
