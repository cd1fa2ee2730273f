#include "daemon/dsp/sofa.h"

#include <mysofa.h>

#include "protocol/error.h"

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

static const char *explain(int status)
{
    if (status > 0 && status < MYSOFA_INVALID_FORMAT)
        return g_strerror(status);
    if (status >= MYSOFA_INVALID_ATTRIBUTES)
        return "it does not follow the SimpleFreeFieldHRIR convention";
    return "it is not a SOFA file that libmysofa can read";
}

static bool is_finite(const struct MYSOFA_ARRAY *array)
{
    for (unsigned i = 0; i < array->elements; i++)
        if (!isfinite(array->values[i]))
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

static void list_measurements(Sofa *sofa)
{
    const struct MYSOFA_HRTF *file = sofa->file;
    sofa->rate = file->DataSamplingRate.values[0];
    sofa->length = (int)file->N;
    sofa->measurements = g_new(Measurement, file->M);
    double farthest = 0;
    for (unsigned i = 0; i < file->M; i++)
        farthest = fmax(farthest, vec3_length(source_place(file, i)));
    for (unsigned i = 0; i < file->M; i++) {
        const float *left = file->DataIR.values + (size_t)i * EARS * file->N;
        if (vec3_length(source_place(file, i)) >= SAME_DISTANCE * farthest)
            sofa->measurements[sofa->count++] = (Measurement){
                vec3_unit(source_place(file, i)), {left, left + file->N}, stated_lag(file, i)};
    }
}

Sofa *sofa_read(const char *path, GError **error)
{
    g_autofree char *chosen = path ? g_strdup(path) : find_default();
    Sofa *sofa = g_new0(Sofa, 1);
    int status = MYSOFA_INVALID_FORMAT;
    sofa->file = mysofa_load(chosen, &status);
    if (sofa->file && status == MYSOFA_OK)
        status = mysofa_check(sofa->file);
    if (!sofa->file || status != MYSOFA_OK || !is_whole(sofa->file)) {
        (void)refuse(error, "cannot load the HRTF \"%s\": %s", chosen, explain(status));
        sofa_free(sofa);
        return NULL;
    }
    mysofa_tocartesian(sofa->file);
    list_measurements(sofa);
    return sofa;
}

void sofa_free(Sofa *sofa)
{
    if (sofa->file)
        mysofa_free(sofa->file);
    g_free(sofa->measurements);
    g_free(sofa);
}
