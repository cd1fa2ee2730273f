#include "daemon/base/crew.h"

void crew_serve(Crew *crew, CrewStep *step, void *data)
{
    pthread_mutex_lock(&crew->lock);
    while (!crew->is_stopping)
        if (!step(data))
            pthread_cond_wait(&crew->has_news, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

void crew_stop(Crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->is_stopping = true;
    pthread_cond_broadcast(&crew->has_news);
    pthread_mutex_unlock(&crew->lock);
    jobs_join(&crew->threads);
}
