#include "daemon/control/level/outline.h"

#include "daemon/acoustics/outline.h"
#include "daemon/acoustics/tracer/tracer.h"
#include "daemon/base/job.h"
#include "daemon/control/level/geometry.h"
#include "daemon/control/things/answers.h"

enum { LINES_MAX = 4096 };

typedef struct {
    Task task;
    Answer answer;
    double height;
    Level *level; // NULL until its turn has come
    GStrv names;  // by the tracer's numbers
    Job job;
    OutlineSegment *lines;
    size_t count, sent;
} Outline;

static void cut(void *data)
{
    Outline *outline = data;
    outline->lines = g_new(OutlineSegment, LINES_MAX);
    outline->count = outline_cut(outline->level, outline->height, outline->lines, LINES_MAX);
}

static void start_cutting(Outline *outline, Tree *tree)
{
    outline->level = level_ref(scenery_level(tracer_scenery(tree->tracer)));
    outline->names = g_new0(char *, outline->level->count);
    FOR_EACH_THING (Geometry, geometry, tree, KIND_GEOMETRY)
        if (geometry->is_traced)
            outline->names[geometry->number] = g_strdup(geometry->thing.name);
    job_start(&outline->job, cut, outline, tree->tasks.is_sliced);
}

static bool take_step(Task *task)
{
    Outline *outline = (Outline *)task;
    Tree *tree = outline->answer.thing->tree;
    if (!outline->level && !task_has_elder(task))
        start_cutting(outline, tree);
    if (!outline->level || !job_is_done(&outline->job))
        return false;
    for (; outline->sent < outline->count && tasks_have_time(&tree->tasks); outline->sent++) {
        const OutlineSegment *line = &outline->lines[outline->sent];
        ANSWER(&outline->answer, TEXT_ATOM(outline->names[line->geometry]), POINT_ATOMS(line->from),
               POINT_ATOMS(line->to));
    }
    return outline->sent == outline->count;
}

static void clear(Task *task)
{
    Outline *outline = (Outline *)task;
    job_join(&outline->job);
    for (int i = 0; outline->names && i < outline->level->count; i++)
        g_free(outline->names[i]);
    g_free(outline->names);
    g_clear_pointer(&outline->level, level_free);
    g_free(outline->lines);
    g_free(outline->answer.address);
}

void outline_begin(Tree *tree, const Request *request)
{
    if (!tree->tracer)
        return;
    Outline *outline = g_new(Outline, 1);
    *outline = (Outline){{take_step, clear},
                         {.thing = things_find(tree, KIND_TRACER, NULL),
                          .peer = tree->timeline.cause.peer,
                          .frame = tree->timeline.now,
                          .address = g_strdup(request->message->address)},
                         request->setting->numbers[0]};
    tasks_begin(&tree->tasks, &outline->task, &tree->timeline.cause);
}
