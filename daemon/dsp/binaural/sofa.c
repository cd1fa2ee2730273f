#include "daemon/dsp/binaural/sofa.h"

#include <mysofa.h>

static const double SAME_DISTANCE = 0.8; // of the farthest

static char *find_default(void)
{
    for (const char *const *folder = g_get_system_data_dirs(); *folder; folder++) {
        char *path = g_build_filename(*folder, "libmysofa", "default.sofa", NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return path;
        g_free(path);
    }
    return g_strdup("/usr/share/libmysofa/default.sofa");
}

static const char *explain_load(int status)
{
    if (status > 0 && status < MYSOFA_INVALID_FORMAT)
        return g_strerror(status);
    return "it is not a SOFA file that libmysofa can read";
}

static const char *explain_check(int status)
{
    switch (status) {
    case MYSOFA_INVALID_FORMAT:
        return "its ListenerView must be along +X";
    case MYSOFA_RECEIVERS_WITH_CARTESIAN_SUPPORTED:
    case MYSOFA_INVALID_RECEIVER_POSITIONS:
        return "its ReceiverPosition must be cartesian, with the left ear first, on +Y";
    default:
        return "it does not follow the SimpleFreeFieldHRIR convention";
    }
}

static bool is_finite(const struct MYSOFA_ARRAY *array)
{
    for (unsigned i = 0; i < array->elements; i++)
        if (!isfinite(array->values[i]))
            return false;
    return true;
}

static bool is_silent(const struct MYSOFA_ARRAY *array)
{
    for (unsigned i = 0; i < array->elements; i++)
        if (array->values[i] != 0)
            return false;
    return true;
}

static bool is_whole(const struct MYSOFA_HRTF *file)
{
    return file->R == EARS && file->M > 0 && file->N > 0 &&
           file->DataIR.elements == (guint64)file->M * EARS * file->N &&
           file->SourcePosition.elements == (guint64)file->M * 3 &&
           file->DataSamplingRate.elements > 0 && file->DataSamplingRate.values[0] >= 8000 &&
           file->DataSamplingRate.values[0] <= 1e6 && is_finite(&file->DataIR) &&
           is_finite(&file->SourcePosition) && is_finite(&file->DataDelay);
}

// SOFA has X forward, Y leftward and Z upward.
static Vec3 source_place(const struct MYSOFA_HRTF *file, unsigned index)
{
    const float *xyz = file->SourcePosition.values + 3 * index;
    return (Vec3){-xyz[1], xyz[2], xyz[0]};
}

// A file has one pair of delays, or a pair for each measurement.
static double stated_lag(const struct MYSOFA_HRTF *file, unsigned index)
{
    const struct MYSOFA_ARRAY *delays = &file->DataDelay;
    if (delays->elements < EARS)
        return 0;
    const float *pair = delays->values + (delays->elements == file->M * EARS ? index * EARS : 0);
    return (pair[0] - pair[1]) / file->DataSamplingRate.values[0];
}

// libmysofa checks none of what follows its own check, and leaves alone positions of a type that
// it does not know.
static const char *find_fault(struct MYSOFA_HRTF *file)
{
    int status = mysofa_check(file);
    if (status != MYSOFA_OK)
        return explain_check(status);
    mysofa_tocartesian(file);
    if (!is_whole(file))
        return "its data must be complete, finite and 64-bit, at a rate of 8 kHz to 1 MHz";
    if (is_silent(&file->DataIR))
        return "its responses are all silent";
    if (g_strcmp0(mysofa_getAttribute(file->SourcePosition.attributes, "Type"), "cartesian") != 0)
        return "the Type of its SourcePosition must be \"spherical\" or \"cartesian\"";
    for (unsigned i = 0; i < file->M; i++)
        if (vec3_length(source_place(file, i)) == 0)
            return "a SourcePosition is at distance 0, and so has no direction";
    return NULL;
}

static bool is_at(const struct MYSOFA_HRTF *file, unsigned index, double distance)
{
    double own = vec3_length(source_place(file, index));
    return own <= distance && own >= SAME_DISTANCE * distance;
}

// The farthest, unless a nearer one has over twice the measurements: it may be only a ring.
static double choose_distance(const struct MYSOFA_HRTF *file)
{
    double chosen = 0;
    unsigned most = 0;
    for (double beyond = INFINITY;;) {
        double distance = 0;
        for (unsigned i = 0; i < file->M; i++)
            if (vec3_length(source_place(file, i)) < beyond)
                distance = fmax(distance, vec3_length(source_place(file, i)));
        if (distance == 0)
            return chosen;
        unsigned count = 0;
        for (unsigned i = 0; i < file->M; i++)
            count += is_at(file, i, distance);
        if (count > 2 * most) {
            most = count;
            chosen = distance;
        }
        beyond = SAME_DISTANCE * distance;
    }
}

static void list_measurements(Sofa *sofa)
{
    const struct MYSOFA_HRTF *file = sofa->file;
    sofa->rate = file->DataSamplingRate.values[0];
    sofa->length = (int)file->N;
    sofa->measurements = g_new(Measurement, file->M);
    double distance = choose_distance(file);
    for (unsigned i = 0; i < file->M; i++) {
        const float *left = file->DataIR.values + (size_t)i * EARS * file->N;
        if (is_at(file, i, distance))
            sofa->measurements[sofa->count++] = (Measurement){
                vec3_unit(source_place(file, i)), {left, left + file->N}, stated_lag(file, i)};
    }
}

Sofa *sofa_read(const char *path, GError **error)
{
    g_autofree char *chosen = path ? g_strdup(path) : find_default();
    g_autoptr(Sofa) sofa = g_new0(Sofa, 1);
    int status = MYSOFA_INVALID_FORMAT;
    sofa->file = mysofa_load(chosen, &status);
    const char *fault =
        sofa->file && status == MYSOFA_OK ? find_fault(sofa->file) : explain_load(status);
    if (!sofa->file || fault)
        return refuse_null(error, "cannot load the HRTF \"%s\": %s", chosen, fault);
    list_measurements(sofa);
    return g_steal_pointer(&sofa);
}

void sofa_free(Sofa *sofa)
{
    if (sofa->file)
        mysofa_free(sofa->file);
    g_free(sofa->measurements);
    g_free(sofa);
}
