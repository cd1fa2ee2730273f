#include "daemon/control/things/listeners.h"

#include "daemon/control/things/values.h"

Thing *listener_main(const Tree *tree)
{
    return things_find(tree, KIND_LISTENER, NULL);
}

Vec3 listener_point(const Thing *listener, KeyId key)
{
    const World *world = &listener->tree->scene->world;
    const Journey *journey = listener->travel.journey;
    bool is_steered = key == KEY_FORWARD && journey && journey->steers;
    const Setting *turn =
        key == KEY_POSITION || is_steered ? NULL : thing_family(listener, KEY_FORWARD);
    if (!turn || (turn->key != KEY_ROTATION && turn->key != KEY_QUATERNION))
        return thing_point(listener, key);
    const double *numbers = turn->numbers;
    Basis facing = turn->key == KEY_ROTATION
                       ? basis_turned(world->axes, numbers[0], numbers[1], numbers[2])
                       : world_turn_by_quaternion(world, numbers);
    return key == KEY_UP ? facing.up : facing.forward;
}

Vec3 listener_place(const Thing *listener)
{
    return thing_point(listener,
                       thing_get(listener, KEY_FOCUS)->count > 1 ? KEY_FOCUS : KEY_POSITION);
}

Basis listener_facing(const Thing *listener, const Basis *previous)
{
    return world_face(&listener->tree->scene->world, listener_point(listener, KEY_FORWARD),
                      listener_point(listener, KEY_UP), previous);
}

int output_listeners(const Thing *output, Thing *listeners[LISTENERS_MAX])
{
    const Setting *names = thing_own(output, KEY_LISTENERS);
    int count = 0;
    uint64_t listed = 0;
    FOR_EACH_LISTED (section, output->tree->scene, names) {
        Thing *listener = things_find(output->tree, KIND_LISTENER, section->name);
        if (listener && !(listed & bit_of(section->index)))
            listeners[count++] = listener;
        listed |= bit_of(section->index);
    }
    if (count)
        return count;
    Thing *namesake = things_find(output->tree, KIND_LISTENER, output->name);
    listeners[0] = namesake ? namesake : listener_main(output->tree);
    return 1;
}

Thing *output_listener(const Thing *output)
{
    Thing *listeners[LISTENERS_MAX];
    output_listeners(output, listeners);
    return listeners[0];
}

int output_index(const Thing *output)
{
    return output && output->section ? output->section->index : 0;
}

// While players move to a new engine, the scene is still the old one, which may have more.
static int count_outputs(const Tree *tree)
{
    return MIN(tree->scene->output_count, engine_output_count(tree->engine));
}

static void add_output(const Tree *tree, Audience *audience, int index)
{
    if (index >= count_outputs(tree))
        return;
    if (!audience->outputs || index == 0)
        audience->lead = index;
    audience->outputs |= bit_of(index);
}

const Setting *audience_speakers(const Thing *thing)
{
    const Setting *channels = thing_given(thing, KEY_CHANNELS);
    return channels && channels->count ? channels : thing_given(thing, KEY_SPEAKERS);
}

// Speakers of a layout that is not in use are left out, so that one scene can serve several.
static Audience audience_of_speakers(const Thing *thing)
{
    const Scene *scene = thing->tree->scene;
    const Setting *names = audience_speakers(thing);
    Audience audience = {0};
    FOR_EACH_LISTED (speaker, scene, names) {
        if (speaker->index >= scene->channels)
            continue;
        const OutputPlan *own = scene_plan_of(scene, speaker->index);
        FOR_EACH_PLAN (plan, scene) {
            if (plan != own && plan->model_first != own->first)
                continue;
            int channel = speaker->index - own->first + plan->first;
            audience.speakers.bits[channel / 64] |= bit_of(channel % 64);
            add_output(thing->tree, &audience, plan->section->index);
        }
    }
    audience.restricted = audience.outputs;
    return audience;
}

// Without `outputs`, what names speakers is heard only on the outputs that have them, and on
// their stems.
Audience audience_of(const Thing *thing)
{
    const Scene *scene = thing->tree->scene;
    Audience audience = audience_of_speakers(thing);
    const Setting *names = thing_given(thing, KEY_OUTPUTS);
    if (names && names->count)
        audience.outputs = 0;
    FOR_EACH_LISTED (output, scene, names)
        add_output(thing->tree, &audience, output->index);
    if (!audience.outputs) {
        audience.outputs = UINT64_MAX >> (OUTPUTS_MAX - count_outputs(thing->tree));
        audience.lead = 0;
    }
    return audience;
}

Thing *audience_listener(const Thing *thing)
{
    const Section *lead = thing->tree->scene->outputs[audience_of(thing).lead].section;
    return output_listener(things_find(thing->tree, KIND_OUTPUT, lead->name));
}
