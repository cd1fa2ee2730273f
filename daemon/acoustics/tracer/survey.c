#include "daemon/acoustics/tracer/survey.h"

#include "daemon/acoustics/contact.h"

static void smoother_feed(Smoother *smoother, float value, int frames)
{
    int steps = smoother->primed ? MIN(frames, SMOOTHING_FRAMES) : SMOOTHING_FRAMES;
    for (int i = 0; i < steps; i++) {
        smoother->recent[smoother->next] = value;
        smoother->next = (smoother->next + 1) % SMOOTHING_FRAMES;
    }
    smoother->primed = true;
}

static float smoother_value(const Smoother *smoother)
{
    double sum = 0;
    for (int i = 0; i < SMOOTHING_FRAMES; i++)
        sum += smoother->recent[i];
    return sum / SMOOTHING_FRAMES;
}

// A range of no width is a threshold.
static float gauge_target(const Gauge *gauge, int hits)
{
    if (gauge->low == gauge->high)
        return hits >= gauge->high;
    double fraction = (hits - gauge->low) / (gauge->high - gauge->low);
    return fraction > 0 ? MIN(fraction, 1) : 0;
}

void survey_set_detectors(Survey *survey, const Detector *detectors, int count)
{
    for (int i = 0; i < count; i++)
        survey->gauges[i] = (Gauge){.low = detectors[i].low, .high = detectors[i].high};
    survey->gauge_count = count;
    survey->count = 0;
}

static void copy_name(char to[TRACE_NAME_SIZE], const char *name)
{
    const char *whole_characters_end;
    g_strlcpy(to, name, TRACE_NAME_SIZE);
    g_utf8_validate(to, -1, &whole_characters_end);
    to[whole_characters_end - to] = '\0';
}

// Returns the distance covered, and adds to `detectors` those that match what was hit.
static double cast(const Level *seen, Ray ray, TraceRay *result, uint64_t *detectors)
{
    Hit hit;
    result->hit = level_nearest(seen, ray, &hit);
    result->start = ray.start;
    result->end = ray_at(&ray, hit.distance);
    if (result->hit) {
        copy_name(result->object, hit_part(&hit)->object);
        *detectors |= hit_surface(&hit)->detectors;
    }
    return hit.distance;
}

static Trace trace(const Level *seen, const TracerSettings *settings, Ray out, Vec3 up)
{
    Trace result = {0};
    uint64_t detectors = 0;
    double distance = cast(seen, out, &result.horizontal, &detectors);
    // In a hall or a tunnel the wall may be out of reach, but then a ceiling covers the listener
    // too.
    result.went_up =
        result.horizontal.hit
            ? distance >= settings->min_hit_distance
            : level_blocks(seen, (Ray){out.start, up, settings->vertical_trace_length});
    result.upward.start = result.upward.end = result.horizontal.end;
    if (result.went_up) {
        Vec3 foot = ray_at(&out, MAX(distance - settings->backtrack_offset, 0));
        cast(seen, (Ray){foot, up, settings->vertical_trace_length}, &result.upward, &detectors);
        result.detectors = detectors;
    }
    return result;
}

// In radians to the right of the world's forward.
static double heading(const Basis *world, const Basis *facing)
{
    Vec3 ahead = basis_to_local(world, facing->forward);
    // Looking straight down, the top of the head points the way.
    if (hypot(ahead.x, ahead.z) < 1e-6)
        ahead = vec3_scale(basis_to_local(world, facing->up), -ahead.y);
    return atan2(ahead.x, ahead.z);
}

static void refresh(Survey *survey, const SurveyPlan *plan, const Level *level, const TraceJob *job,
                    int traces)
{
    const TracerSettings *settings = &plan->settings;
    const Basis *world = &level->space->axes;
    Level seen = *level;
    seen.channel = plan->channel;
    Vec3 start = vec3_add(job->listener, settings->start_offset);
    start = contact_resolve(&seen, start, start);
    double first = settings->angle_offset * G_PI / 180 +
                   (settings->follow_rotation ? heading(world, &job->facing) : 0);

    for (int i = 0; i < traces; i++) {
        double angle = first + 2 * G_PI * survey->next / survey->count;
        Ray out = {start, basis_to_world(world, (Vec3){sin(angle), 0, cos(angle)}),
                   settings->horizontal_trace_length};
        survey->traces[survey->next] = trace(&seen, settings, out, world->up);
        survey->next = (survey->next + 1) % survey->count;
    }
}

static void tally(Survey *survey, int frames)
{
    int roofed = 0;
    for (int i = 0; i < survey->count; i++)
        roofed += survey->traces[i].upward.hit;
    smoother_feed(&survey->indooriness, (float)roofed / survey->count, frames);

    for (int detector = 0; detector < survey->gauge_count; detector++) {
        Gauge *gauge = &survey->gauges[detector];
        int hits = 0;
        for (int i = 0; i < survey->count; i++)
            hits += survey->traces[i].detectors >> detector & 1;
        smoother_feed(&gauge->value, gauge_target(gauge, hits), frames);
    }
}

void survey_advance(Survey *survey, const SurveyPlan *plan, const Level *level, const TraceJob *job,
                    int frames)
{
    int total = plan->settings.total_trace_results;
    int due = MIN(plan->settings.traces_per_frame * frames, total);
    if (survey->count != total) {
        survey->count = due = total;
        survey->next = 0;
    }
    refresh(survey, plan, level, job, due);
    tally(survey, frames);
}

void survey_read(const Survey *survey, TraceReport *report)
{
    report->indooriness = smoother_value(&survey->indooriness);
    report->traces = g_memdup2(survey->traces, survey->count * sizeof(Trace));
    report->trace_count = survey->count;
    report->detector_count = survey->gauge_count;
    for (int i = 0; i < survey->gauge_count; i++)
        report->detectors[i] = smoother_value(&survey->gauges[i].value);
}
