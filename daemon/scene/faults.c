#include "daemon/scene/faults.h"

typedef struct {
    int line;
    char *text;
} Fault;

static void clear_fault(gpointer fault)
{
    g_free(((Fault *)fault)->text);
}

void faults_init(Faults *faults, const char *path)
{
    *faults = (Faults){.path = path, .entries = g_array_new(FALSE, FALSE, sizeof(Fault))};
    g_array_set_clear_func(faults->entries, clear_fault);
}

void faults_clear(Faults *faults)
{
    g_clear_pointer(&faults->entries, g_array_unref);
}

G_GNUC_PRINTF(4, 0)
static void add(Faults *faults, int line, const char *label, const char *format, va_list arguments)
{
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    g_autofree char *place = line ? g_strdup_printf("%s:%d: ", faults->path, line)
                             : g_str_has_prefix(cause, faults->path)
                                 ? g_strdup("")
                                 : g_strconcat(faults->path, ": ", NULL);
    Fault fault = {line, g_strconcat(place, label, cause, NULL)};
    g_array_append_val(faults->entries, fault);
}

void faults_error(Faults *faults, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!faults_are_many(faults)) {
        add(faults, line, "", format, arguments);
        faults->errors++;
    }
    va_end(arguments);
}

void faults_warn(Faults *faults, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(faults, line, "warning: ", format, arguments);
    faults->warnings++;
    va_end(arguments);
}

static bool is_named_already(const Scene *playing, const Section *section, const char *path)
{
    const Section *old = scene_find(playing, section->kind, section->name);
    return old && (old->kind != KIND_SOUND || old->is_used) && (!path || section_names(old, path));
}

bool faults_absence(Faults *faults, Scene *scene, const Section *section, const char *path,
                    int line, const char *text)
{
    bool is_forgiven = faults->is_forgiving && section->kind != KIND_OUTPUT &&
                       (!faults->playing || is_named_already(faults->playing, section, path));
    (is_forgiven ? faults_warn : faults_error)(faults, line, "%s", text);
    scene->absences += is_forgiven;
    return is_forgiven;
}

void faults_take(Faults *faults, int line, const char *what, GError **error)
{
    faults_error(faults, line, "%s%s%s", what, *what ? ": " : "", (*error)->message);
    g_clear_error(error);
}

static bool is_listed_for_its_line(const GArray *sorted, guint index)
{
    enum { SEARCHED = 16 };
    const Fault *all = (const Fault *)sorted->data;
    for (guint i = index; i-- > 0 && index - i <= SEARCHED && all[i].line == all[index].line;)
        if (g_str_equal(all[i].text, all[index].text))
            return true;
    return false;
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return ((const Fault *)a)->line - ((const Fault *)b)->line;
}

GStrv faults_list(Faults *faults)
{
    g_array_sort(faults->entries, compare_lines);
    GStrv list = g_new0(char *, faults->entries->len + 2);
    guint count = 0;
    // A line under a wildcard is found at fault for each section that it sets.
    for (guint i = 0; i < faults->entries->len; i++)
        if (!is_listed_for_its_line(faults->entries, i))
            list[count++] = g_strdup(g_array_index(faults->entries, Fault, i).text);
    if (faults_are_many(faults))
        list[count] = g_strconcat(faults->path, ": too many errors; stopped", NULL);
    return list;
}
