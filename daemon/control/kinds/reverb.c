#include "daemon/control/kinds/reverb.h"

#include "daemon/control/players/traits.h"
#include "daemon/control/things/batch.h"

static void create(Thing *reverb)
{
    reverb->engine_slot = layer_of_reverb(reverb->slot);
}

static void lend(Thing *reverb)
{
    if (reverb->section)
        traits_lend_layer(reverb, reverb->engine_slot, NO_SLOT);
}

static void leave(Thing *reverb, Frame frames G_GNUC_UNUSED)
{
    thing_send(reverb, (Command){COMMAND_LEND, LOAN_LAYER, .loan = NULL});
}

static bool query(Thing *reverb, const Answer *answer)
{
    return answer->key == KEY_SHARE &&
           batch_ask(answer, ASK_LAYER, reverb->engine_slot, answer_with_value);
}

const KindRow REVERB_ROW = {
    KIND_REVERB,
    .glides = {{KEY_WEIGHT, GLIDE_LAYER_WEIGHT},
               {KEY_MAX_WEIGHT, GLIDE_LAYER_MAX_WEIGHT},
               {KEY_GAIN, GLIDE_LAYER_GAIN}},
    .create = create,
    .remove = leave,
    .lend = lend,
    .query = query,
};
