#!/usr/bin/env bash
# seed.sh TARGET CORPUS: puts first inputs in the corpus, and prints a dictionary.
set -euo pipefail
shopt -s nullglob

case $1 in
scene) for file in config/*.ini; do head -c 2048 "$file" >"$2/${file##*/}"; done ;;
score) for file in config/*.score; do head -c 2048 "$file" >"$2/${file##*/}"; done ;;
server)
    # Each message of the reference, for a thing that the target's scene has, with a few values.
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n 's/^| `\(\/[^ `]*\).*/\1/p' docs/reference.md |
        sed 's|sound/NAME\(.*\)|sound/a\1\n/emitter/e\1\n/ambience/air\1|; s|emitter/NAME|emitter/e|
            s|ambience/NAME|ambience/air|; s|scatter/NAME|scatter/s|; s|tag/NAME|tag/t|
            s|bus/NAME|bus/b|; s|param/NAME|param/p|; s|curve/NAME|curve/c|; s|cue/NAME|cue/q|
            s|reverb/NAME|reverb/r|; s|detector/NAME|detector/d|; s|speaker/NAME|speaker/left|' |
        while read -r address; do
            for values in '' ' 1' ' 1e12 0.01' ' 1 2 3' ' a' ' four 1 2 3' ' 0 /play a' ' 0 0 1 1 2 0'; do
                echo "$address$values"
            done >"$2/${address//\//_}"
        done
    ;;
esac

grep -ohE '"[a-z_0-9.]+"' protocol/schema/keys.def protocol/schema/schema.c | sort -u
printf '"%s"\n' ' | ' ' = ' '#bundle' '/*' '1e12' '-1e12' '1e-30' '.level' 'release_time' 'attack_time'
