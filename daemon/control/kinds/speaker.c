#include "daemon/control/kinds/speaker.h"

#include "daemon/control/desk/strips.h"
#include "daemon/control/things/properties.h"

static bool is_in_use(const Thing *speaker)
{
    return speaker->section && speaker->section->index < speaker->tree->scene->channels;
}

static void send_to_channel(Thing *speaker, Command command)
{
    if (!is_in_use(speaker))
        return;
    const OutputPlan *plan = scene_plan_of(speaker->tree->scene, speaker->section->index);
    command.output = plan->section->index;
    command.slot = speaker->section->index - plan->first;
    batch_add(speaker->tree, command);
}

static void send_gain(Thing *speaker, Move move)
{
    send_to_channel(speaker, (Command){COMMAND_GLIDE, GLIDE_SPEAKER_GAIN, .move = move});
}

static void lend(Thing *speaker)
{
    if (!is_in_use(speaker))
        return;
    const OutputPlan *plan = scene_plan_of(speaker->tree->scene, speaker->section->index);
    const Thing *output = things_find(speaker->tree, KIND_OUTPUT, plan->section->name);
    bool is_muted = thing_number(speaker, KEY_MUTE) || thing_number(output, KEY_MUTE);
    send_to_channel(speaker, (Command){COMMAND_SPEAKER_TRIM, is_muted,
                                       .number = thing_number(speaker, KEY_DELAY)});
    strip_lend_chains((Strip *)speaker, thing_own(speaker, KEY_EFFECTS));
    strip_lend_lines((Strip *)speaker);
}

static void end_test(Thing *speaker, Frame frames, EndReason reason G_GNUC_UNUSED)
{
    Timeline *timeline = &speaker->tree->timeline;
    send_to_channel(speaker, (Command){COMMAND_SPEAKER_TEST, .frames = frames});
    timeline_extend_horizon(timeline, timeline->now + frames);
}

static bool act(Thing *speaker, const Request *request)
{
    double seconds = request->setting->seconds >= 0 ? request->setting->seconds : 1;
    if (request->key == KEY_TEST)
        end_test(speaker, timeline_frames(&speaker->tree->timeline, seconds), END_FINISHED);
    return request->key == KEY_TEST;
}

static bool is_connected(const Thing *speaker)
{
    HostStatus host = replies_host_status(&speaker->tree->replies);
    return is_in_use(speaker) && !host.outage &&
           (!host.is_connected || host.is_connected[speaker->section->index]);
}

static bool query(Thing *speaker, const Answer *answer)
{
    if (answer->key == KEY_CONNECTED)
        return ANSWER(answer, INTEGER_ATOM(is_connected(speaker)));
    if (answer->key == KEY_SPEAKER_LEVEL)
        return is_in_use(speaker)
                   ? batch_ask(answer, ASK_SPEAKER, speaker->section->index, answer_with_value)
                   : ANSWER(answer, FLOAT_ATOM(SILENCE_DB));
    if (answer->key != KEY_SPEAKER_POLAR || thing_own(speaker, KEY_SPEAKER_POLAR))
        return false;
    Vec3 polar =
        world_to_polar(&speaker->tree->scene->world, thing_point(speaker, KEY_SPEAKER_POSITION));
    return ANSWER(answer, POINT_ATOMS(polar));
}

const KindRow SPEAKER_ROW = {
    KIND_SPEAKER,         sizeof(Strip),
    .review = thing_mark, .glides = {{KEY_GAIN, GLIDE_SPEAKER_GAIN, .send = send_gain}},
    .act = act,           .stop = end_test,
    .lend = lend,         .is_visible = is_in_use,
    .query = query,
};
