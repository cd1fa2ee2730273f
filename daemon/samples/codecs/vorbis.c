#include "daemon/samples/codecs/vorbis.h"

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

// libvorbisfile measures a file rightly, and seeks rightly well inside it. But if it may seek, it
// loses the audio that shares a page with the headers, and some streams of a single page. So the
// start of a stream is read with seeking switched off, as from a pipe.
enum { START_FRAMES = 255 * 2048, ORDERED_CHANNELS_MAX = 8 };

// One of the streams that follow each other in a chained file.
typedef struct {
    int64_t offset;
    Span frames;
} Link;

typedef struct {
    OggVorbis_File file;
    GArray *links; // those that have the first one's rate and channels
    guint link;
    Frame position;
} Vorbis;

static size_t io_read(void *bytes, size_t size, size_t count, void *file)
{
    return raw_file_read(file, bytes, (int64_t)(size * count)) / size;
}

static int io_seek(void *file, ogg_int64_t offset, int whence)
{
    return raw_file_seek(file, offset, whence) < 0 ? -1 : 0;
}

static long io_tell(void *file)
{
    return ((RawFile *)file)->offset;
}

// Vorbis puts the centre second and the LFE last. Four channels are as often AmbiX as quad, so
// those are left unnamed.
static void read_speakers(Codec *codec)
{
    static const uint32_t speakers[ORDERED_CHANNELS_MAX + 1][ORDERED_CHANNELS_MAX] = {
        [3] = {0x1, 0x4, 0x2},
        [5] = {0x1, 0x4, 0x2, 0x10, 0x20},
        [6] = {0x1, 0x4, 0x2, 0x10, 0x20, 0x8},
        [7] = {0x1, 0x4, 0x2, 0x200, 0x400, 0x100, 0x8},
        [8] = {0x1, 0x4, 0x2, 0x200, 0x400, 0x10, 0x20, 0x8},
    };
    if (codec->channels <= ORDERED_CHANNELS_MAX)
        metadata_set_speakers(&codec->metadata, speakers[codec->channels], codec->channels);
}

static Link link_at(const Vorbis *vorbis, guint number)
{
    return g_array_index(vorbis->links, Link, number);
}

static bool reopen(Codec *codec, int64_t offset, bool may_seek)
{
    OggVorbis_File *file = &((Vorbis *)codec->state)->file;
    ov_clear(file);
    codec->raw.offset = offset;
    ov_callbacks io = {io_read, may_seek ? io_seek : NULL, NULL, io_tell};
    return ov_open_callbacks(&codec->raw, file, NULL, 0, io) == 0;
}

static bool enter_link(Codec *codec, guint number)
{
    Vorbis *vorbis = codec->state;
    vorbis->link = number;
    vorbis->position = link_at(vorbis, number).frames.start;
    return reopen(codec, link_at(vorbis, number).offset, false);
}

static bool fits(const Codec *codec, const vorbis_info *info)
{
    return info && info->channels == codec->channels && info->rate == codec->rate;
}

static void measure_links(Codec *codec)
{
    Vorbis *vorbis = codec->state;
    for (int i = 0; i < ov_streams(&vorbis->file); i++) {
        if (!fits(codec, ov_info(&vorbis->file, i)))
            return codec_note_flaw(codec, FLAW_GOES_ON);
        Frame frames = CLAMP(ov_pcm_total(&vorbis->file, i), 0, INT64_MAX / 2 - codec->frames);
        Link link = {vorbis->file.offsets[i], {codec->frames, codec->frames + frames}};
        g_array_append_val(vorbis->links, link);
        codec->frames += frames;
    }
}

static const char *vorbis_open(Codec *codec)
{
    const char *failure = "its Vorbis headers are damaged";
    Vorbis *vorbis = codec->state = g_new0(Vorbis, 1);
    vorbis->links = g_array_new(FALSE, FALSE, sizeof(Link));
    if (!reopen(codec, 0, true))
        return failure;
    codec->channels = ov_info(&vorbis->file, 0)->channels;
    codec->rate = (int)ov_info(&vorbis->file, 0)->rate;
    codec->is_lossy = true;
    measure_links(codec);
    read_speakers(codec);
    const vorbis_comment *comments = ov_comment(&vorbis->file, 0);
    for (int i = 0; i < comments->comments; i++)
        metadata_read_comment(&codec->metadata, comments->user_comments[i],
                              comments->comment_lengths[i], codec->rate);
    return vorbis->links->len && enter_link(codec, 0) ? NULL : failure;
}

static long decode(Codec *codec, Frame count, float ***planes)
{
    OggVorbis_File *file = &((Vorbis *)codec->state)->file;
    long got;
    while ((got = ov_read_float(file, planes, (int)MIN(count, INT_MAX), NULL)) == OV_HOLE)
        codec_note_flaw(codec, FLAW_DAMAGED);
    return got > 0 && fits(codec, ov_info(file, -1)) ? got : 0;
}

static Frame vorbis_read(Codec *codec, Frame count, float *frames)
{
    Vorbis *vorbis = codec->state;
    while (vorbis->position == link_at(vorbis, vorbis->link).frames.end)
        if (vorbis->link + 1 == vorbis->links->len || !enter_link(codec, vorbis->link + 1))
            return 0;
    float **planes;
    Frame left = link_at(vorbis, vorbis->link).frames.end - vorbis->position;
    long got = decode(codec, MIN(count, left), &planes);
    for (int channel = 0; channel < codec->channels; channel++)
        for (long i = 0; i < got; i++)
            frames[i * codec->channels + channel] = planes[channel][i];
    vorbis->position += got;
    return got;
}

static bool vorbis_seek(Codec *codec, Frame frame)
{
    Vorbis *vorbis = codec->state;
    guint number = 0;
    while (number + 1 < vorbis->links->len && frame >= link_at(vorbis, number).frames.end)
        number++;
    if (frame >= link_at(vorbis, number).frames.start + START_FRAMES) {
        vorbis->link = number;
        vorbis->position = frame;
        return frame < codec->frames && (ov_seekable(&vorbis->file) || reopen(codec, 0, true)) &&
               ov_pcm_seek(&vorbis->file, frame) == 0 && ov_pcm_tell(&vorbis->file) == frame;
    }
    if ((number != vorbis->link || frame < vorbis->position) && !enter_link(codec, number))
        return false;
    float **planes;
    for (long got = 1; got && vorbis->position < frame; vorbis->position += got)
        got = decode(codec, frame - vorbis->position, &planes);
    return vorbis->position == frame;
}

static void vorbis_close(Codec *codec)
{
    Vorbis *vorbis = codec->state;
    ov_clear(&vorbis->file);
    g_array_unref(vorbis->links);
    g_free(vorbis);
}

const CodecType VORBIS_CODEC = {vorbis_open, vorbis_read, vorbis_seek, vorbis_close};
