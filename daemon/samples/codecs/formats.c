#include "daemon/samples/codecs/formats.h"

#include <ogg/ogg.h>
#include <string.h>

#include "daemon/samples/codecs/ffmpeg.h"
#include "daemon/samples/codecs/flac.h"
#include "daemon/samples/codecs/pcm.h"
#include "daemon/samples/codecs/vorbis.h"

enum {
    HEAD_BYTES = 4096 + 64, // Apple pads a CAF's header to 4096
    ID3_HEADER_BYTES = 10,
    ID3_TAGS_MAX = 8,
    ID3V1_BYTES = 128,
    APE_FOOTER_BYTES = 32,
    OGG_PAGE_BYTES_MAX = 65307,
    WAV_CHUNKS_MAX = 64,
};

// The start of a file, after any ID3 tags.
typedef struct {
    RawFile *file;
    uint8_t bytes[HEAD_BYTES];
    int64_t count;
} Head;

// libsndfile takes a data size of 0 at its word, wants `fmt ` first, and guesses an MP3's length.
static bool is_unusual_wav(const Head *head)
{
    enum { MPEG = 0x50, MP3 = 0x55 };
    bool has_format = false;
    uint8_t chunk[10] = {0};
    int64_t offset = 12;
    for (int i = 0; i < WAV_CHUNKS_MAX && raw_file_read_at(head->file, offset, chunk, 10) >= 8;
         i++) {
        int64_t size = little_endian_32(chunk + 4);
        if (!memcmp(chunk, "data", 4))
            return !has_format || (size == 0 && offset + 8 < head->file->size);
        if (!memcmp(chunk, "fmt ", 4) && (chunk[8] == MPEG || chunk[8] == MP3) && !chunk[9])
            return true;
        has_format |= !memcmp(chunk, "fmt ", 4);
        offset += 8 + size + size % 2;
    }
    return false;
}

static bool is_compressed_caf(const Head *head)
{
    enum { ENCODING_OFFSET = 28 };
    return !memmem("lpcm ulaw alaw", 14, head->bytes + ENCODING_OFFSET, 4);
}

static bool is_adts(const Head *head)
{
    return (head->bytes[1] & 0xF6) == 0xF0;
}

static bool is_mpeg(const Head *head)
{
    return (head->bytes[1] & 0xE0) == 0xE0;
}

static bool has_ending(const char *path, const char *endings)
{
    const char *dot = strrchr(path, '.');
    size_t length = dot ? strlen(dot) : 0;
    for (const char *at = endings; dot && at; at = strchr(at + 1, '.'))
        if (!g_ascii_strncasecmp(at, dot, length) && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

// MPEG has no mark of its own, so with padding before its first frame only its name tells.
static bool is_padded_mpeg(const Head *head)
{
    return !g_ascii_isalpha(head->bytes[0]) && has_ending(head->file->version->path, ".mp3 .mp2");
}

typedef enum { PLAIN, IN_OGG, BARE_FRAMES, PADDED_FRAMES } Framing;

typedef struct {
    const char *start;  // the file begins so; a '?' is any byte
    const char *within; // and its head holds this
    bool (*test)(const Head *head);

    const CodecType *type;
    const char *container;
    Framing framing;
} Format;

// The first row that fits a file decides. docs/design.md says why each has the library that it has.
static const Format FORMATS[] = {
    {"fLaC", NULL, NULL, &FLAC_CODEC},
    {"OggS", "\001vorbis", NULL, &VORBIS_CODEC, NULL, IN_OGG},
    {"OggS", NULL, NULL, &FFMPEG_CODEC, "ogg", IN_OGG}, // Opus, FLAC
    {"RIFF????WAVE", "\001vorbis", NULL, &VORBIS_CODEC},
    {"RIFF????WAVE", NULL, is_unusual_wav, &FFMPEG_CODEC, "wav"},
    {"caff????desc", NULL, is_compressed_caf, &FFMPEG_CODEC, "caf"},
    {"caff", "data\377\377\377\377", NULL, &FFMPEG_CODEC, "caf"}, // of unstated length
    {"????ftyp", NULL, NULL, &FFMPEG_CODEC, "mov"},
    {"\032\105\337\243", NULL, NULL, &FFMPEG_CODEC, "matroska"},
    {"wvpk", NULL, NULL, &FFMPEG_CODEC, "wv"},
    {"\377", NULL, is_adts, &FFMPEG_CODEC, "aac", BARE_FRAMES},
    {"\377", NULL, is_mpeg, &FFMPEG_CODEC, "mp3", BARE_FRAMES},
    {"", NULL, is_padded_mpeg, &FFMPEG_CODEC, "mp3", PADDED_FRAMES},
    {"", NULL, NULL, &PCM_CODEC}, // WAV, RF64, BW64, W64, AIFF, CAF, AU
};

static const char *const ENDINGS[] = {
    [ENDING_FIRST_CHOICE] =
        ".wav .wave .bwf .w64 .rf64 .aif .aiff .aifc .caf .au .snd .flac .ogg .oga .opus .mp3 .mp2",
    [ENDING_SECOND_CHOICE] = ".amb .bw64 .wv .m4a .m4b .mp4 .aac .webm .weba .mka",
    [ENDING_UNPLAYABLE] = ".wma .xwma .xma .ape .mpc .tta .tak .ac3 .eac3 .dts .amr .spx .dsf .dff "
                          ".m4p .wem .fsb .qoa .mid .midi .xm .it .s3m",
};

Ending format_ending(const char *path)
{
    Ending ending = ENDING_FIRST_CHOICE;
    while (ending > ENDING_OTHER && !has_ending(path, ENDINGS[ending]))
        ending--;
    return ending;
}

static bool fits(const Format *format, const Head *head)
{
    for (int i = 0; format->start[i]; i++)
        if (format->start[i] != '?' && (uint8_t)format->start[i] != head->bytes[i])
            return false;
    if (format->within && !memmem(head->bytes, head->count, format->within, strlen(format->within)))
        return false;
    return !format->test || format->test(head);
}

static void move_start(RawFile *file, int64_t bytes)
{
    file->start += bytes;
    file->size -= bytes;
}

// Taggers put ID3 tags before files of any format.
static void read_head(Head *head)
{
    RawFile *file = head->file;
    const uint8_t *bytes = head->bytes;
    for (int tags = 0;; tags++) {
        head->count = raw_file_read_at(file, 0, head->bytes, HEAD_BYTES);
        if (memcmp(bytes, "ID3", 3) != 0 || head->count < ID3_HEADER_BYTES || tags == ID3_TAGS_MAX)
            return;
        bool has_footer = bytes[5] & 0x10;
        int64_t size = (bytes[6] << 21 | bytes[7] << 14 | bytes[8] << 7 | bytes[9]) +
                       ID3_HEADER_BYTES * (1 + has_footer);
        move_start(file, MIN(size, file->size));
    }
}

// FFmpeg would take them for audio, or for a second file joined to the first.
static void hide_end_tags(RawFile *file)
{
    uint8_t tag[APE_FOOTER_BYTES] = {0};
    if (raw_file_read_at(file, file->size - ID3V1_BYTES, tag, 3) && !memcmp(tag, "TAG", 3))
        file->size -= ID3V1_BYTES;
    if (!raw_file_read_at(file, file->size - APE_FOOTER_BYTES, tag, APE_FOOTER_BYTES) ||
        memcmp(tag, "APETAGEX", 8) != 0)
        return;
    bool has_header = tag[23] & 0x80;
    int64_t size = (int64_t)little_endian_32(tag + 12) + has_header * APE_FOOTER_BYTES;
    file->size -= size < file->size ? size : 0;
}

// Ogg states no length, but marks its last page. Some encoders forget to, so only a file that also
// ends within a page is taken to be cut short.
static bool is_cut_ogg(RawFile *file)
{
    long count = MIN(file->size, 2 * OGG_PAGE_BYTES_MAX);
    ogg_sync_state sync;
    ogg_sync_init(&sync);
    char *tail = ogg_sync_buffer(&sync, count);
    ogg_sync_wrote(&sync, tail ? raw_file_read_at(file, file->size - count, tail, count) : 0);
    ogg_page page;
    bool has_ended = false;
    for (long step; (step = ogg_sync_pageseek(&sync, &page));)
        has_ended = step > 0 ? ogg_page_eos(&page) : has_ended;
    bool is_within_page = sync.returned < sync.fill;
    ogg_sync_clear(&sync);
    return !has_ended && is_within_page;
}

void format_identify(Codec *codec)
{
    RawFile *file = &codec->raw;
    Head head = {file};
    read_head(&head);
    const Format *format = FORMATS;
    while (!fits(format, &head))
        format++;
    codec->type = format->type;
    codec->container = format->container;

    if (format->framing == IN_OGG && is_cut_ogg(file))
        codec_note_flaw(codec, FLAW_BREAKS_OFF);
    if (format->framing >= BARE_FRAMES)
        hide_end_tags(file);
    // These formats keep their loop points in the ID3 tags. But FFmpeg looks for the frame that
    // states an MP3's length only straight after those, so padding is hidden, and the tags with it.
    const uint8_t *sync = memchr(head.bytes, 0xFF, MIN(head.count, file->size));
    if (format->framing == BARE_FRAMES)
        move_start(file, -file->start);
    else if (format->framing == PADDED_FRAMES && sync)
        move_start(file, sync - head.bytes);
}
