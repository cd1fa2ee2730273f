#include "daemon/control/kinds/reverb.h"

#include "daemon/control/players/traits.h"
#include "daemon/control/things/properties.h"

typedef struct {
    Thing thing;
    uint32_t engine_number, edition; // of the hall that it has lent; the latter is 0 for none
} ReverbThing;

static void create(Thing *reverb)
{
    reverb->engine_slot = layer_of_reverb(reverb->slot);
}

// Each of the first zones brings every output a network, which any zone may then borrow.
static void lend_networks(Thing *reverb)
{
    Tree *tree = reverb->tree;
    for (int i = 0; reverb->slot < REVERBS_SOUNDING_MAX && i < engine_output_count(tree->engine);
         i++) {
        Reverb *network = reverb_new(tree->timeline.rate, engine_simd(tree->engine));
        if (network)
            thing_send(reverb, (Command){COMMAND_LEND, LOAN_NETWORK, .loan = network, .output = i});
    }
}

// The rack has a hall ready whenever the response or the engine is new.
static void lend_hall(ReverbThing *reverb, const Blueprint *blueprint)
{
    Tree *tree = reverb->thing.tree;
    if (reverb->engine_number != tree->engine_number)
        lend_networks(&reverb->thing);
    uint32_t lent = reverb->engine_number == tree->engine_number ? reverb->edition : 0;
    reverb->engine_number = tree->engine_number;
    reverb->edition = blueprint ? blueprint->edition : 0;
    for (int i = 0; reverb->edition != lent && i < tree->scene->output_count; i++)
        thing_send(&reverb->thing,
                   (Command){COMMAND_LEND, LOAN_HALL,
                             .loan = blueprint ? rack_take(tree->rack, blueprint, 0) : NULL,
                             .output = i});
}

static void lend(Thing *reverb)
{
    lend_hall((ReverbThing *)reverb, rack_find(reverb->tree->rack, KIND_REVERB, reverb->name));
    if (reverb->section)
        traits_lend_layer(reverb, reverb->engine_slot, NO_SLOT);
}

static void leave(Thing *reverb, Frame frames G_GNUC_UNUSED)
{
    lend_hall((ReverbThing *)reverb, NULL);
    thing_send(reverb, (Command){COMMAND_LEND, LOAN_LAYER, .loan = NULL});
}

// A response may have changed on disk.
static void review(Thing *reverb)
{
    if (thing_own(reverb, KEY_RESPONSE))
        thing_mark(reverb);
}

static bool query(Thing *reverb, const Answer *answer)
{
    if (answer->key == KEY_BUS)
        return ANSWER(answer, TEXT_ATOM(traits_bus(reverb)->name));
    return answer->key == KEY_SHARE &&
           batch_ask(answer, ASK_LAYER, reverb->engine_slot, answer_with_value);
}

const KindRow REVERB_ROW = {
    KIND_REVERB,
    sizeof(ReverbThing),
    .glides = {{KEY_WEIGHT, GLIDE_LAYER_WEIGHT},
               {KEY_MAX_WEIGHT, GLIDE_LAYER_MAX_WEIGHT},
               {KEY_GAIN, GLIDE_LAYER_GAIN}},
    .create = create,
    .remove = leave,
    .review = review,
    .lend = lend,
    .query = query,
};
