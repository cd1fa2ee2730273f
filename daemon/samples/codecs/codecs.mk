# MP3, AAC, Opus and the like need FFmpeg 5.1 or later. Without it, or with FFMPEG=no, they are
# refused. Its libraries are loaded when they are first needed, so they are not linked.
# Include this after `objects` and `optional_sources` are defined.

ifndef FFMPEG
FFMPEG := $(shell pkg-config --exists 'libavformat >= 59.27' libavcodec && echo yes || echo no)
endif

FFMPEG_ABSENT := daemon/samples/codecs/ffmpeg/absent.c
ifeq ($(FFMPEG),no)
FFMPEG_SOURCES := $(FFMPEG_ABSENT)
else
FFMPEG_SOURCES := $(filter-out $(FFMPEG_ABSENT),$(wildcard daemon/samples/codecs/ffmpeg/*.c))
LIBRARY_FLAGS += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libavformat libavcodec))
endif

WITHOUT_ffmpeg := FFmpeg, so MP3, AAC, Opus and WavPack files are refused. \
	It needs libavformat-dev 5.1 or later.
$(eval $(call optional_sources,ffmpeg,$(FFMPEG),$(FFMPEG_SOURCES)))
