#include "daemon/control/things/returns.h"

#include "daemon/base/job.h"

typedef struct {
    Task task;
    Job job;
    LoanType type;
    void *loan;
} Disposal;

static void dispose(void *data)
{
    const Disposal *disposal = data;
    loan_free(disposal->type, disposal->loan);
}

static bool is_done(Task *task)
{
    return job_is_done(&((Disposal *)task)->job);
}

static void clear(Task *task)
{
    job_join(&((Disposal *)task)->job);
}

void returns_free(Tree *tree, LoanType type, void *loan)
{
    if (!tree->tasks.is_sliced || !loan_is_slow_to_free(type))
        return loan_free(type, loan);
    Disposal *disposal = g_new(Disposal, 1);
    *disposal = (Disposal){{is_done, clear}, .type = type, .loan = loan};
    job_start(&disposal->job, dispose, disposal, true);
    tasks_begin(&tree->tasks, &disposal->task, &(Cause){0});
}
