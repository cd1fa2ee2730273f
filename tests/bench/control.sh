#!/usr/bin/env bash
# Each way in to the server, at one size and at ten times that. Times are the best of three, in ms.
. tests/live/lib.sh
cd "$scratch"

best_ms() {
    local best=999999999 began taken
    for _ in 1 2 3; do
        began=${EPOCHREALTIME/[.,]/}
        "$@" >/dev/null 2>&1 || fail "$*"
        taken=$((${EPOCHREALTIME/[.,]/} - began))
        ((taken > best)) || best=$taken
    done
    printf '%d.%d' $((best / 1000)) $((best % 1000 / 100))
}

write_scene() {
    awk -v n="$1" 'BEGIN {
        print "[server]\nemitters = 131072\nsounds = one\n[sound noise]\nloop = yes\nmax_distance = 30"
        for (i = 0; i < n; i++)
            printf "[emitter e%d]\nsound = noise\nposition = %d 0 %d\ntags = all t%d\n",
                i, i % 300 * 10, i / 30, i % 100
    }' >"scene$1.ini"
}

# Each emitter is a container of its own on a path of its own, and has a zone and a cue.
write_mixed_scene() {
    awk -v n="$1" 'BEGIN {
        print "[server]\nsounds = one"
        for (i = 0; i < n; i++) {
            printf "[path p%d]\npoints = %d 0 90, %d 0 200\n", i, i, i
            printf "[sound s%d]\nsounds = noise noise\nloop = yes\nmax_distance = 30\n", i
            printf "[emitter e%d]\nsound = s%d\npath = p%d\n", i, i, i
            printf "[ambience a%d]\nsound = noise\nsphere = %d 0 -90 5\n", i, i
            printf "[cue c%d]\ndo = /sound/s%d/order shuffle\n", i, i
        }
    }' >"mixed$1.ini"
}

change_and_save() {
    earfieldctl send '/emitter/*/pitch' $((++saves)) && earfieldctl save "$1"
}

write_score() {
    awk -v n="$1" 'BEGIN {
        for (i = 0; i < 64; i++) print 0, "/emitter/s" i "/spawn noise 0 0 5 loop 1"
        for (i = 0; i < n; i++) printf "%.5f /emitter/s%d/position %.3f 0 5\n", i / 1e5, i % 64, sin(i)
    }' >"score$1"
}

write_folder() {
    mkdir "folder$1"
    local first
    for ((first = 0; first < $1; first += 500)); do
        # shellcheck disable=SC2046 # one name a word
        tee $(seq -f "folder$1/%g.wav" $first $((first + 499))) <one/noise.wav >/dev/null
    done
}

time_start_up() {
    local began=${EPOCHREALTIME/[.,]/}
    start_daemon "$1"
    earfieldctl sync
    echo $(((${EPOCHREALTIME/[.,]/} - began) / 1000)) >ready
}

declare -A times
rows=() saves=0
note() {
    [ -n "${times[$1]:-}" ] || rows+=("$1")
    times[$1]+=" $2 |"
}

mkdir one
sox -V1 -r 48000 -n -b 16 one/noise.wav synth 0.1 noise vol 0.1
: >empty.score
start_jack
for size in 10000 100000; do
    write_scene $size
    write_score $((size * 10))
    write_folder $((size / 10))
    note "\`check\`, 10,000 sections" "$(best_ms earfield check scene$size.ini)"
    note "\`render\`, a score of 100,000 lines" "$(best_ms earfield render one score$((size * 10)) -o out.wav)"
    time_start_up folder$((size / 10))
    note "start-up, a folder of 1,000 files" "$(cat ready)"
    stop_daemon
    time_start_up scene$size.ini
    note "start-up, 10,000 emitters" "$(cat ready)"
    note "\`send /server/reload\`" "$(best_ms earfieldctl send /server/reload)"
    note "\`send /tag/all/fade 0.5 1\`" "$(best_ms earfieldctl send /tag/all/fade 0.5 1)"
    note "\`send /emitter/*/gain 0.5 1\`" "$(best_ms earfieldctl send '/emitter/*/gain' 0.5 1)"
    note "\`get /emitter/*/level\`" "$(best_ms earfieldctl get '/emitter/*/level')"
    note "\`dump\`, every emitter changed" "$(best_ms earfieldctl dump)"
    note "\`save\`, the same, with its waits of 450 ms" "$(best_ms change_and_save scene$size.ini)"
    note "\`send /server/reset\`" "$(best_ms earfieldctl send /server/reset)"
    note "\`get /listener/position\`" "$(best_ms earfieldctl get /listener/position)"
    stop_daemon
    write_mixed_scene $((size / 10))
    start_daemon mixed$((size / 10)).ini
    note "reset, 1,000 each of paths, containers, zones and cues" "$(best_ms earfieldctl send /server/reset)"
    note "\`send /cue/*\`, which changes each container" "$(best_ms earfieldctl send '/cue/*')"
    note "\`get /emitter/*/*\`, 1,000 emitters" "$(best_ms earfieldctl get '/emitter/*/*')"
    stop_daemon
done

printf '\n### The control thread\n\n'
echo '| control, start to exit | ms | ms at ten times the size |'
echo '| --- | --- | --- |'
for name in "${rows[@]}"; do echo "| $name |${times[$name]}"; done
