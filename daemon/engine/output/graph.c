#include "daemon/engine/output/graph.h"

#include <string.h>

#include "daemon/dsp/lv2/instance.h"
#include "daemon/engine/state.h"

// At first the later buses come first, since most of them feed earlier ones.
void graph_init(Graph *graph)
{
    for (int i = 0; i < BUSES_MAX; i++)
        graph->order[i] = graph->rank[i] = BUSES_MAX - 1 - i;
}

// Of the buses from `late` to `early`, those that depend on `late` move behind the rest.
bool graph_put_before(Output *output, int early, int late)
{
    Graph *graph = &output->buses.graph;
    int first = graph->rank[late], last = graph->rank[early];
    if (last <= first)
        return last < first;
    bool depends[BUSES_MAX] = {0};
    depends[late] = true;
    for (int i = first; i <= last; i++) {
        const Bus *bus = &output->buses.all[graph->order[i]];
        bool *own = &depends[graph->order[i]];
        *own = *own || chain_listens_to(&bus->chain, depends);
        for (int j = 0; *own && j < bus->feeds.count; j++)
            depends[bus->feeds.each[j].bus] = true;
    }
    if (depends[early])
        return false;
    uint16_t old[BUSES_MAX];
    memcpy(old, graph->order, sizeof old);
    for (int moves = 0, place = first; moves < 2; moves++)
        for (int i = first; i <= last; i++)
            if (depends[old[i]] == moves) {
                graph->order[place] = old[i];
                graph->rank[old[i]] = place++;
            }
    return true;
}

int graph_departure(const Output *output, int bus)
{
    return MIN(output->buses.graph.arrival[bus] + chain_latency(&output->buses.all[bus].chain),
               LATENCY_SECONDS_MAX * output->engine->config.rate);
}

static bool arrive(Graph *graph, int bus, int latency)
{
    if (bus == NO_SLOT || graph->arrival[bus] >= latency)
        return false;
    graph->arrival[bus] = latency;
    return true;
}

// True if any bus that it feeds is later than was known.
static bool pass_on(Output *output, int bus)
{
    Graph *graph = &output->buses.graph;
    const BusTraits *traits = output->buses.all[bus].settings->traits;
    int departure = graph_departure(output, bus);
    if (!traits || departure == 0)
        return false;
    bool has_changed = arrive(graph, traits->parent, departure);
    for (const Send *send = traits->sends; send < traits->sends + traits->send_count; send++)
        if (send->gain.to > 0 || output->engine->view.time < send->gain.end)
            has_changed |= arrive(graph, send->bus, departure);
    return has_changed;
}

// Silent buses count too, or the whole mix would shift in time as they woke.
void graph_align(Output *output)
{
    Graph *graph = &output->buses.graph;
    if (graph->is_aligned)
        return;
    int count = output->engine->desk.bus_count;
    memset(graph->arrival, 0, count * sizeof(int));
    bool has_changed = true;
    for (int pass = 0; has_changed && pass < count; pass++) {
        has_changed = false;
        for (int i = BUSES_MAX - count; i < BUSES_MAX; i++)
            has_changed |= pass_on(output, graph->order[i]);
    }
    graph->is_aligned = true;
}
