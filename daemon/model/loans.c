#include "daemon/model/loans.h"

#include <stdlib.h>

#include "daemon/dsp/convolution/hall.h"
#include "daemon/dsp/meters/meter.h"
#include "daemon/model/recipe.h"
#include "daemon/model/room.h"
#include "daemon/model/traits.h"

static void free_chain(ChainTraits *chain)
{
    for (int i = 0; chain && i < chain->count; i++)
        effect_unref(chain->inserts[i].effect);
    g_free(chain);
}

static void free_emitter(EmitterTraits *traits)
{
    if (traits) {
        journey_free(traits->journey);
        shape_unref(traits->shape);
    }
    g_free(traits);
}

static void free_responses(LentResponse *response)
{
    for (LentResponse *next; response; response = next) {
        next = response->next;
        g_free(response);
    }
}

void loan_free(LoanType type, const void *loan)
{
    void *own = (void *)loan;
    switch (type) {
    case LOAN_EMITTER:
        return free_emitter(own);
    case LOAN_JOURNEY:
        return journey_free(own);
    case LOAN_BUS_CHAIN:
    case LOAN_SPEAKER_CHAIN:
        return free_chain(own);
    case LOAN_BUS_LINE:
    case LOAN_SPEAKER_LINE:
    case LOAN_STEM_LINE:
        return free(own);
    case LOAN_RECIPE:
        return recipe_free(own);
    case LOAN_HALL:
        return hall_free(own);
    case LOAN_NETWORK:
        return reverb_free(own);
    case LOAN_METER:
        return meter_free(own);
    case LOAN_RESPONSE:
        return free_responses(own);
    case LOAN_ROOMS:
        return own ? ((Disposable *)own)->dispose(own) : (void)0;
    default:
        return g_free(own);
    }
}
