// What an engine and a set of JACK ports must agree on, for one to play through the other.
#pragma once

#include "daemon/model/scene.h"

typedef struct {
    int rate, inputs, outputs;
    guint names; // a hash of the ports' names
} Format;

Format format_of_scene(const Scene *scene, int rate);

static inline bool format_has_same_ports(Format a, Format b)
{
    return a.inputs == b.inputs && a.outputs == b.outputs && a.names == b.names;
}

static inline bool format_equal(Format a, Format b)
{
    return a.rate == b.rate && format_has_same_ports(a, b);
}
