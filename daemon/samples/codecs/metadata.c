#include "daemon/samples/codecs/metadata.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_LENGTH_MAX = 40 };

static const double FRAMES_MAX = 1e15;

void metadata_clear(Metadata *metadata)
{
    g_clear_pointer(&metadata->markers, g_array_unref);
}

// A whole number counts frames. With a point or a colon it is a time, as in 1:02.5. -1 if neither.
static Frame parse_place(const char *text, int rate)
{
    double value = 0;
    char *end;
    for (const char *field = text;; field = end + 1) {
        value = value * 60 + g_ascii_strtod(field, &end);
        if (end == field || *end != ':')
            break;
    }
    value *= strpbrk(text, ".:") ? rate : 1;
    bool is_number = end > text && !end[strspn(end, " \t\r\n")];
    return is_number && value >= 0 && value < FRAMES_MAX ? llround(value) : -1;
}

// Engines differ on LOOPSTART, LOOP_START, Loop-Start and so on.
static void simplify_key(const char *key, char plain[KEY_LENGTH_MAX + 1])
{
    int length = 0;
    for (; *key && length < KEY_LENGTH_MAX; key++)
        if (g_ascii_isalnum(*key))
            plain[length++] = g_ascii_toupper(*key);
    plain[length] = '\0';
}

static void name_last_marker(Metadata *metadata, const char *name)
{
    Marker *marker = &g_array_index(metadata->markers, Marker, metadata->markers->len - 1);
    g_free(marker->name);
    marker->name = name && *name ? g_utf8_make_valid(name, (gssize)strnlen(name, MARKER_NAME_MAX))
                                 : g_strdup_printf("%u", metadata->markers->len);
}

// CHAPTER001=00:01:02.500, and then CHAPTER001NAME=verse.
static void read_chapter(Metadata *metadata, const char *key, const char *value, Frame place)
{
    const char *rest = key + strspn(key, "0123456789");
    if (rest > key && !*rest && place >= 0)
        metadata_add_marker(metadata, place, NULL);
    else if (!strcmp(rest, "NAME") && metadata->markers && metadata->markers->len < MARKERS_MAX)
        name_last_marker(metadata, value);
}

void metadata_read_tag(Metadata *metadata, const char *key, const char *value, int rate)
{
    char plain[KEY_LENGTH_MAX + 1];
    simplify_key(key, plain);
    Frame place = parse_place(value, rate);
    if (!strcmp(plain, "WAVEFORMATEXTENSIBLECHANNELMASK"))
        metadata->channel_mask = (uint32_t)strtoul(value, NULL, 16);
    else if (g_str_has_prefix(plain, "CHAPTER"))
        read_chapter(metadata, plain + strlen("CHAPTER"), value, place);
    else if (place < 0)
        return;
    else if (g_strv_contains((const char *[]){"LOOPSTART", "LOOPBEGIN", "LOOPPOINT", NULL}, plain))
        metadata->loop.span.start = place;
    else if (!strcmp(plain, "LOOPEND"))
        metadata->loop.span.end = place;
    else if (!strcmp(plain, "LOOPLENGTH"))
        metadata->loop_length = place;
}

void metadata_read_comment(Metadata *metadata, const char *comment, size_t length, int rate)
{
    // A picture may be a comment too.
    g_autofree char *key = g_strndup(comment, MIN(length, KEY_LENGTH_MAX + MARKER_NAME_MAX));
    char *equals = key ? strchr(key, '=') : NULL;
    if (!equals)
        return;
    *equals = '\0';
    metadata_read_tag(metadata, key, equals + 1, rate);
}

void metadata_set_speakers(Metadata *metadata, const uint32_t *speakers, int channels)
{
    uint32_t mask = 0;
    for (int channel = 0; channel < channels; channel++) {
        if (!speakers[channel] || mask & speakers[channel])
            return;
        mask |= speakers[channel];
    }
    metadata->channel_mask = mask;
    for (int channel = 0; channel < channels; channel++) {
        int place = __builtin_popcount(mask & (speakers[channel] - 1));
        metadata->sources[place] = (uint8_t)channel;
        metadata->is_reordered |= place != channel;
    }
}

static void clear_marker(void *marker)
{
    g_free(((Marker *)marker)->name);
}

void metadata_add_marker(Metadata *metadata, Frame frame, const char *name)
{
    if (!metadata->markers) {
        metadata->markers = g_array_new(FALSE, FALSE, sizeof(Marker));
        g_array_set_clear_func(metadata->markers, clear_marker);
    }
    if (metadata->markers->len == MARKERS_MAX)
        return;
    g_array_append_vals(metadata->markers, &(Marker){frame}, 1);
    name_last_marker(metadata, name);
}
