#include "daemon/scene/files.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

#include "daemon/base/file_stamp.h"
#include "daemon/samples/codecs/formats.h"
#include "protocol/text/name.h"

// A scene saved in a home folder should not have all of it searched.
enum { FOLDER_DEPTH_MAX = 16, ENTRIES_MAX = 1000000 };

// Scenes made on Windows or macOS often spell a path in another case than the disk does, or with
// its accents composed where the disk has them apart.
static char *match_case(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup(path);
    g_autofree char *typed_folder = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *folder = strcmp(typed_folder, path) != 0 ? match_case(typed_folder) : NULL;
    g_autoptr(GDir) entries = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *entry; entries && (entry = g_dir_read_name(entries));)
        if (name_equal(entry, base))
            return g_build_filename(folder, entry, NULL);
    return NULL;
}

static void resolve_path(Scene *scene, const Section *section, Setting *setting, const char *folder,
                         Faults *faults)
{
    char **path = &setting->words[0];
    g_autofree char *whole = g_path_is_absolute(*path) || !strcmp(folder, ".")
                                 ? g_strdup(*path)
                                 : g_build_filename(folder, *path, NULL);
    char *found = faults_are_many(faults) ? NULL : match_case(whole);
    if (!found) {
        g_autofree char *text =
            g_strdup_printf("%s: %s does not exist; paths are relative to the scene file",
                            KEYS[setting->key].name, whole);
        faults_absence(faults, scene, section, whole, setting->line, text);
    }
    g_free(*path);
    *path = found ? found : g_steal_pointer(&whole);
}

static void resolve_paths(Scene *scene, const GPtrArray *sections, const char *folder,
                          Faults *faults)
{
    for (guint i = 0; i < sections->len; i++) {
        const GPtrArray *settings = ((const Section *)sections->pdata[i])->settings;
        for (guint j = 0; j < settings->len; j++) {
            Setting *setting = settings->pdata[j];
            if (KEYS[setting->key].type == TYPE_PATH)
                resolve_path(scene, sections->pdata[i], setting, folder, faults);
        }
    }
}

static void choose_between(Setting *file, const char *path, const char *name, Faults *faults)
{
    g_autofree char *unused = g_strdup(path);
    if (format_ending(path) > format_ending(file->words[0])) {
        char *chosen = unused;
        unused = file->words[0];
        file->words[0] = chosen;
    }
    faults_warn(faults, 0, "%s and %s are both named \"%s\"; the first is used", file->words[0],
                unused, name);
}

// False if there is no room for another sound.
static bool add_sound_file(Scene *scene, const char *path, const char *relative, Faults *faults)
{
    g_autofree char *name = g_strndup(relative, strrchr(relative, '.') - relative);
    GError *error = NULL;
    // As in a message, and as an archive from Windows that was unpacked flat means it.
    g_strdelimit(name, "\\", '/');
    name_normalise(name);
    if (format_ending(path) == ENDING_UNPLAYABLE) {
        faults_warn(faults, 0,
                    "%s is left out: earfield has no decoder for its format; export it as WAV, "
                    "FLAC or Ogg Vorbis",
                    path);
        return true;
    }
    if (!name_check(name, true, &error)) {
        faults_warn(faults, 0, "%s is left out: %s", path, error->message);
        g_error_free(error);
        return true;
    }
    Section *sound = scene_find(scene, KIND_SOUND, name);
    if (!sound && (int)scene->sections[KIND_SOUND]->len == KINDS[KIND_SOUND].most)
        return false;
    if (!sound)
        sound = scene_add(scene, KIND_SOUND, name, 0);
    const Setting *file = section_get(sound, KEY_FILE);
    if (!file && !section_get(sound, KEY_INPUT) && !section_get(sound, KEY_PARTS))
        g_ptr_array_add(sound->settings, setting_of_word(KEY_FILE, path));
    else if (file && !file->line)
        choose_between((Setting *)file, path, name, faults);
    return true;
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

// A second change within one tick of the disk's clock would not show, so a fresh stamp matches
// none.
static uint64_t hash_stamp(const char *folder)
{
    FileStamp stamp = file_stamp(folder);
    return file_stamp_is_fresh(stamp)
               ? (uint64_t)g_get_monotonic_time()
               : (uint64_t)stamp.changed.tv_sec * 1000000000 + stamp.changed.tv_nsec + stamp.inode;
}

// Before its entries are read.
static void add_folder(Listing *listing, const char *path)
{
    g_ptr_array_add(listing->folders, g_strdup(path));
    listing->stamps += hash_stamp(path);
    listing->names += name_hash(path);
}

static void scan_folder(Scene *scene, const char *folder, Faults *faults)
{
    g_autofree char *root = g_build_filename(folder, "/", NULL);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_LOGICAL, compare_entries);
    Listing *listing = &scene->listing;
    *listing = (Listing){g_ptr_array_new_with_free_func(g_free)};
    add_folder(listing, root);
    int seen = 0;
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        bool is_hidden = entry->fts_level > 0 && entry->fts_name[0] == '.';
        bool is_sound = entry->fts_info == FTS_F && !is_hidden && format_ending(entry->fts_name);
        if (++seen > ENTRIES_MAX ||
            (is_sound &&
             !add_sound_file(scene, entry->fts_path, entry->fts_path + strlen(root), faults))) {
            faults_error(faults, 0,
                         "%s holds too many files; set `sounds` in [server] to a "
                         "folder with at most %d sounds",
                         folder, KINDS[KIND_SOUND].most);
            break;
        }
        listing->names += is_sound ? name_hash(entry->fts_path) : 0;
        if (entry->fts_info == FTS_D && (is_hidden || entry->fts_level > FOLDER_DEPTH_MAX))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_D && entry->fts_level > 0)
            add_folder(listing, entry->fts_path);
        else if (entry->fts_info == FTS_DNR)
            faults_warn(faults, 0, "cannot look in %s: %s", entry->fts_path,
                        g_strerror(entry->fts_errno));
    }
    if (walk)
        fts_close(walk);
}

void listing_update(Listing *listing)
{
    uint64_t stamps = 0;
    for (guint i = 0; i < listing->folders->len; i++)
        stamps += hash_stamp(listing->folders->pdata[i]);
    if (stamps == listing->stamps)
        return;
    g_autoptr(Scene) scene = scene_new(listing->folders->pdata[0]);
    Faults faults;
    faults_init(&faults, scene->path);
    scan_folder(scene, scene->path, &faults);
    faults_clear(&faults);
    Listing old = *listing;
    *listing = scene->listing;
    scene->listing = old;
}

void scene_find_files(Scene *scene, const char *folder, Faults *faults)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        resolve_paths(scene, scene->sections[kind], folder, faults);
    const Setting *sounds = scene_get(scene, KEY_SOUNDS);
    if (sounds && g_file_test(sounds->words[0], G_FILE_TEST_IS_REGULAR))
        faults_error(faults, sounds->line, "sounds: %s is not a folder", sounds->words[0]);
    else
        scan_folder(scene, sounds ? sounds->words[0] : folder, faults);
}
