#!/usr/bin/env bash
# `earfieldctl listen`: without JACK and with it, and beside a listener that does not read.
# shellcheck source=tests/examples/lib.sh
. tests/examples/lib.sh

# take OUTPUT CHANNELS: half a second of it, as out.wav.
take() {
    earfieldctl listen "$1" | head -c $((44 + 24000 * 4 * $2)) >"$scratch/out.wav"
    expect_equal "the channels of $1" "$(soxi -V1 -c "$scratch/out.wav")" "$2"
}

# The sine is whole: at its level, and with no click above it.
expect_sine() {
    take main 1
    expect_near "the level $1" "$(rms 0.1 0.4)" "$(db '0.5 / sqrt(2)')" 0.02
    expect_below "all but the sine $1" "$(statistic Pk "$scratch/out.wav" sinc 2000 trim 0.1 0.3)" -90
}

write_scene() {
    printf '[output]\nlayout = mono\n[emitter hum]\nsound = hum\nloop = yes\n%s' "$1" >"$scratch/scene.ini"
}

sox -n -r 48000 -e float "$scratch/hum.wav" synth 1 sine 100 vol 0.5
write_scene $'[output dome]\nlayout = ambix3\n'
claim_jack
start_daemon "$scratch/scene.ini"
expect_sine "without JACK"
take dome 16
expect_contains "the refusal" "$(earfieldctl listen doom 2>&1 || :)" 'unknown output "doom"'
osc /output/listen i 1
wait_for grep -q 'audio goes only by TCP' "$scratch/daemon.log"

start_jack 48000
wait_for grep -q '^earfield: playing' "$scratch/daemon.log"
earfieldctl listen dome >/dev/null 2>"$scratch/slow.log" &
helper_pids=$!
wait_for grep -qE '^wchar: [0-9]{6}' "/proc/$helper_pids/io"
kill -STOP "$helper_pids"
# By then it has missed more than its sockets and the server would hold for it.
earfieldctl listen dome | head -c 40000000 >/dev/null
expect_sine "beside a listener that has stopped"
expect_equal "the clients cut off" "$(earfieldctl get /status/dropped)" 0
kill -CONT "$helper_pids"
wait_for grep -q 'too slow' "$scratch/slow.log"

write_scene ''
earfieldctl send /server/reload
wait_for grep -q 'has left the scene' "$scratch/slow.log"
wait_for answers /server/health ok
expect_sine "from a new engine"
stop_daemon
