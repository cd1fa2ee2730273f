#include "clients/ctl/save/save.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "clients/ctl/save/replace.h"
#include "clients/ctl/save/rewrite.h"
#include "clients/ctl/snapshot.h"
#include "protocol/osc/pattern.h"
#include "protocol/schema/request.h"
#include "protocol/text/ini_line.h"
#include "protocol/text/lines.h"
#include "protocol/text/paths.h"

#define BACKUP_ENDING ".bak"

enum { WATCH_MICROSECONDS = 250000 };

static char *read_text(const char *path, GError **error)
{
    Lines lines;
    return lines_open(&lines, path, SCENE_MEGABYTES_MAX, error) ? g_string_free(lines.text, FALSE)
                                                                : NULL;
}

// The checksum of the scene that the server plays.
static char *ask_checksum(Connection *connection, GError **error)
{
    g_autoptr(GPtrArray) replies =
        connection_ask(connection, &(Message){.address = "/server/scene"}, error);
    return replies ? g_strdup(reply_text(replies->len ? replies->pdata[0] : NULL, 1)) : NULL;
}

// Whether the server plays what the file held, and the file still holds it.
static bool check_unchanged(Connection *connection, const char *path, const char *text,
                            GError **error)
{
    g_autofree char *playing = ask_checksum(connection, error), *own = ini_checksum(text);
    g_autofree char *again = playing ? read_text(path, error) : NULL;
    if (!again)
        return false;
    if (!*playing)
        return refuse(error, "the server plays a folder, not a scene file; start it with %s", path);
    return (g_str_equal(playing, own) && g_str_equal(text, again)) ||
           refuse(error,
                  "%s has changed since the server read it, or is another scene; reload, which "
                  "keeps what messages have set, and save again",
                  path);
}

static GPtrArray *ask_changes(Connection *connection, char *const *spawned, GError **error)
{
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    for (; *spawned; spawned++)
        g_array_append_vals(atoms, &TEXT_ATOM(*spawned), 1);
    return connection_ask(
        connection, &(Message){"/server/changes", (int)atoms->len, (Atom *)atoms->data}, error);
}

static bool is_wanted(const Change *change, char *const *only)
{
    // A gain has two addresses, and so have the main listener's and output's keys.
    g_autoptr(GString) other = g_string_new(NULL);
    schema_append_address(other, change->kind, change->name,
                          change->key == KEY_GAIN ? KEY_DB : change->key);
    for (char *const *pattern = only; *pattern; pattern++)
        if (pattern_covers(*pattern, change->address) || pattern_covers(*pattern, other->str))
            return true;
    return !*only;
}

static GArray *choose_changes(const GPtrArray *replies, char *const *only, int *left_out)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(Change));
    for (guint i = 0; i < replies->len; i++) {
        Change change;
        if (!change_read(&change, replies->pdata[i]))
            *left_out = *only ? 0 : (int)reply_number(replies->pdata[i], 0);
        else if (is_wanted(&change, only))
            g_array_append_val(changes, change);
    }
    return changes;
}

static bool is_of_pose(KeyId key)
{
    return key_family(key) == KEY_POSITION || key_family(key) == KEY_FORWARD || key == KEY_UP ||
           key == KEY_TELEPORT || key == KEY_POSE || key == KEY_FOCUS;
}

static void note_tracked(void *tracked, const Message *message)
{
    Request request;
    if (request_parse(&request, message, FROM_MESSAGE, NULL) && request.kind == KIND_LISTENER &&
        request.setting && is_of_pose(request.key))
        g_hash_table_add(tracked, g_strdup(request.omits_name ? MAIN_NAME : request.name));
    request_clear(&request);
}

// Lets a moment pass, and notes each listener that is sent its pose in it, even an unchanged one.
static bool watch(Connection *connection, GHashTable *tracked, GError **error)
{
    if (!connection_request(connection, &MESSAGE("/server/subscribe", TEXT_ATOM("/listener")),
                            note_tracked, tracked, error))
        return false;
    g_usleep(WATCH_MICROSECONDS);
    return connection_request(
        connection, &MESSAGE("/server/subscribe", TEXT_ATOM("/listener"), INTEGER_ATOM(0)),
        note_tracked, tracked, error);
}

static bool is_tracked(const Change *change, GHashTable *tracked)
{
    return change->kind == KIND_LISTENER && is_of_pose(change->key) &&
           g_hash_table_contains(tracked, *change->name ? change->name : MAIN_NAME);
}

// What a head tracker or a game is changing all the while is no tuning, so the list is asked for
// again and only what has stood still is kept.
static bool drop_moving(Connection *connection, const SaveRequest *request, GArray *changes,
                        int *moving, GError **error)
{
    if (*request->only || changes->len == 0)
        return true;
    g_autoptr(GHashTable) tracked =
        g_hash_table_new_full(name_hash_func, name_equal_func, g_free, NULL);
    g_autoptr(GPtrArray) replies =
        watch(connection, tracked, error) ? ask_changes(connection, request->spawned, error) : NULL;
    if (!replies)
        return false;
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    Change change;
    for (guint i = 0; i < replies->len; i++)
        if (change_read(&change, replies->pdata[i]))
            g_hash_table_insert(values, (char *)change.address, (char *)change.value);
    Change *all = (Change *)changes->data;
    guint kept = 0;
    for (guint i = 0; i < changes->len; i++)
        if (g_strcmp0(g_hash_table_lookup(values, all[i].address), all[i].value) == 0 &&
            !is_tracked(&all[i], tracked))
            all[kept++] = all[i];
    *moving = (int)(changes->len - kept);
    g_array_set_size(changes, kept);
    return true;
}

static bool reload(Connection *connection, GError **error)
{
    return connection_request(connection, &(Message){.address = "/server/saved"}, NULL, NULL,
                              error);
}

// Messages may set together what a scene may not, and only the server can tell. So it reads the
// new file at once, and the old one is put back if it refuses that.
static bool replace_scene(Connection *connection, const char *path, const char *old,
                          const char *new, GError **error)
{
    struct stat model;
    if (stat(path, &model) || access(path, W_OK))
        return refuse(error, "cannot write %s: %s", path, g_strerror(errno));
    g_autofree char *backup = g_strconcat(path, BACKUP_ENDING, NULL);
    if (!replace_file(backup, old, &model, error) || !replace_file(path, new, &model, error))
        return false;
    g_autoptr(GError) cause = NULL;
    if (reload(connection, &cause))
        return true;
    if (cause->domain != SERVER_REFUSAL)
        return refuse(error, "%s is saved, but the server has not read it: %s", path,
                      cause->message);
    if (!replace_file(path, old, &model, error))
        return false;
    reload(connection, NULL); // so that its health no longer speaks of a refused edit
    return refuse(error, "nothing is saved, as the scene would not load with these values: %s",
                  cause->message);
}

static void report_outcome(Connection *connection, const char *path, const char *text,
                           GPtrArray *report)
{
    g_ptr_array_add(report,
                    g_strdup_printf("Saved %u value%s in %s. The old file is %s%s.", report->len,
                                    report->len == 1 ? "" : "s", path, path, BACKUP_ENDING));
    g_autofree char *playing = ask_checksum(connection, NULL), *own = ini_checksum(text);
    if (playing && !g_str_equal(playing, own))
        g_ptr_array_add(report, g_strdup("The server reads another copy of the scene: put this one "
                                         "in its place, and reload."));
}

GPtrArray *save_scene(Connection *connection, const SaveRequest *request, GError **error)
{
    bool is_link = g_file_test(request->path, G_FILE_TEST_IS_SYMLINK);
    g_autofree char *path = is_link ? path_resolved(request->path) : g_strdup(request->path);
    g_autofree char *old = read_text(path, error);
    if (!old || !check_unchanged(connection, path, old, error))
        return NULL;
    g_autoptr(GPtrArray) replies = ask_changes(connection, request->spawned, error);
    if (!replies)
        return NULL;
    int left_out = 0, moving = 0;
    g_autoptr(GArray) changes = choose_changes(replies, request->only, &left_out);
    if (!drop_moving(connection, request, changes, &moving, error))
        return NULL;
    g_autoptr(GPtrArray) report = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *new = rewrite_scene(old, changes, report);
    if (changes->len == 0)
        g_ptr_array_add(report, g_strdup_printf("Nothing %sdiffers from %s.",
                                                moving ? "that stands still " : "", path));
    else if (check_unchanged(connection, path, old, error) &&
             replace_scene(connection, path, old, new, error))
        report_outcome(connection, path, new, report);
    else
        return NULL;
    if (moving)
        g_ptr_array_add(report,
                        g_strdup_printf("Left out: %d that a client keeps sending. To save "
                                        "one, name it, as in `earfieldctl save %s /listener`.",
                                        moving, path));
    if (left_out)
        g_ptr_array_add(report, g_strdup_printf("Left out: %d that messages made. To add one, name "
                                                "it, as in `earfieldctl save %s /emitter/NAME`.",
                                                left_out, path));
    return g_steal_pointer(&report);
}

bool command_save(const Target *target, char **arguments, GError **error)
{
    g_autoptr(Connection) connection = connection_open(target, error);
    g_autoptr(GPtrArray) report =
        connection ? save_scene(connection,
                                &(SaveRequest){arguments[0], arguments + 1, arguments + 1}, error)
                   : NULL;
    for (guint i = 0; report && i < report->len; i++)
        print_line(stdout, "%s", (const char *)report->pdata[i]);
    return report;
}
