#!/usr/bin/env bash
# seed.sh TARGET CORPUS: puts first inputs in the corpus, and prints a dictionary.
set -euo pipefail
shopt -s nullglob

case $1 in
scene) for file in config/*.ini; do head -c 2048 "$file" >"$2/${file##*/}"; done ;;
save) printf '\xEF\xBB\xBF[bus a]\r\n  db:-6 ; soft\r\n[bus b*]\nmute = no\n[Bus "b c"]\ngain = 1 # x' >"$2/buses" ;;
import)
    head -c 2048 config/brakeza.json >"$2/brakeza"
    echo '{"type": 13, "name": "a", "sourceFile": "a.wav", "position": {"x": 1}, "innerRadius": 5}' >"$2/sound"
    echo '{"Decoder": {"SubwooferChannel": 4}, "LoudspeakerLayout": {"Loudspeakers": [
        {"Azimuth": 30, "Elevation": 0, "Radius": 2, "Gain": 0.5, "IsImaginary": false, "Channel": 1},
        {"Azimuth": -30, "Elevation": 9, "Channel": 2}]}}' >"$2/iem"
    echo '<SpeakerSetup SpatMode="1"><Ring><Speaker Azimuth="270" Zenith="45" Radius="0.5"
        OutputPatch="1" Gain="-3" HighPassCutoff="80" DirectOut="0"/></Ring></SpeakerSetup>' >"$2/gris2"
    echo '<SPEAKER_SETUP SPAT_MODE="Dome"><SPEAKER_1 STATE="solo" GAIN="1"><POSITION X="0" Y="1" Z="0"/>
        <HIGHPASS FREQ="90"/></SPEAKER_1><SPEAKER_2 DIRECT_OUT_ONLY="1"><POSITION X="1" Y="1" Z="0"/>
        </SPEAKER_2></SPEAKER_SETUP>' >"$2/gris3"
    echo '<SPEAKER_SETUP SPAT_MODE="Cube"><SPEAKER_GROUP CARTESIAN_POSITION="(0, 0, 1)" YAW="20" PITCH="3"
        ROLL="4"><SPEAKER SPEAKER_PATCH_ID="2" CARTESIAN_POSITION="(1, 2, 3)" IO_STATE="muted"/>
        </SPEAKER_GROUP></SPEAKER_SETUP>' >"$2/gris4"
    ;;
sound)
    tone=(ffmpeg -nostdin -v error -y -f lavfi -i sine=r=8000:d=0.1 -metadata LOOPSTART=100 -metadata LOOPLENGTH=500)
    for ending in wav w64 aiff au caf flac oga ogg opus mp3 m4a aac wv webm mka; do
        "${tone[@]}" "$2/a.$ending"
    done
    "${tone[@]}" -ac 4 -rf64 always "$2/four.wav"
    # A loop and a named cue point, in chunks that ffmpeg does not write.
    words() { for word; do printf '%b' "\\x$(printf %02x "$word")\\0\\0\\0"; done; }
    {
        head -c 36 "$2/a.wav"
        printf smpl && words 60 0 0 0 60 0 0 0 1 0 1 1 20 200 0 0
        printf 'cue ' && words 28 1 1 50 && printf data && words 0 0 50
        printf LIST && words 20 && printf adtllabl && words 8 1 && printf 'hit\0'
        tail -c +37 "$2/a.wav"
    } >"$2/marked.wav"
    ;;
score) for file in config/*.score; do head -c 2048 "$file" >"$2/${file##*/}"; done ;;
server)
    # Each message of the reference, for a thing that the target's scene has, with a few values.
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n 's/^| `\(\/[^ `]*\).*/\1/p' docs/reference.md |
        sed 's|sound/NAME\(.*\)|sound/a\1\n/emitter/e\1\n/ambience/air\1|; s|emitter/NAME|emitter/e|
            s|ambience/NAME|ambience/air|; s|scatter/NAME|scatter/s|; s|tag/NAME|tag/t|
            s|bus/NAME|bus/b|; s|param/NAME|param/p|; s|curve/NAME|curve/c|; s|cue/NAME|cue/q|
            s|reverb/NAME|reverb/r|; s|detector/NAME|detector/d|; s|speaker/NAME|speaker/left|
            s|effect/NAME|effect/f|; s|path/NAME|path/w|; s|output/NAME|output/l|
            s|listener/NAME|listener/l|; s|material/NAME|material/wood|; s|obj/N|obj/1|; s|send/BUS|send/b|' |
        while read -r address; do
            for values in '' ' 1' ' 1e12 0.01' ' 1 2 3' ' a' ' four 1 2 3' ' 0 /play a' ' 0 0 1 1 2 0' \
                ' gun' ' w' ' -9 -9 -2 9 -9 -2 0 9 -2'; do
                echo "$address$values"
            done >"$2/${address//\//_}"
        done
    printf '%s\n' '/geometry/room/box 0 0 0 9 4 11' '/geometry/door/box 1 0 -2 3 4 0.1 20' \
        '/acoustics/enabled 1' '/geometry/door/rotation 30 1 2' '/play a 1 1 -3' '/emitter/far/route' \
        '/geometry/door/triangles 0 0 -1 1 0 -1 0 1 -1' '/tracer/outline 0' '/server/dump' >"$2/level"
    ;;
esac

grep -ohE '"[a-z_0-9.]+"' protocol/schema/keys.def protocol/schema/schema.c | sort -u
printf '"%s"\n' ' | ' ' = ' '#bundle' '/*' '1e12' '-1e12' '1e-30' '.level' 'release_time' 'attack_time'
