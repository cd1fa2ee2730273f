#!/usr/bin/env bash
# JACK comes late, dies, freezes, and changes its period and rate. The scene stays whole.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/recording.sh

write_scene '[sound mic]' 'input = 1' '[speaker right]' 'port = late:in_1'
claim_jack
start_daemon "$scene"
wait_for logged 'waiting for the JACK server'
furnish
let_play 0.1
expect_whole "before there is a JACK"
boot_id=$(earfieldctl get /status/boot_id)
earfieldctl watch /param/news >"$scratch/watched" 2>&1 &
helper_pids+=" $!"
start_traffic

start_jack
wait_for is_heard
wait_for are_connected earfield:out_1 system:playback_1
expect_equal "the notices of waiting" "$(grep -c 'waiting for' "$scratch/daemon.log")" 1

status=0
earfield run "$scene" --listen 127.0.0.1:0 2>"$scratch/clash.log" || status=$?
expect_equal "the status after a clash of names" "$status" 1
expect_contains "its message" "$(<"$scratch/clash.log")" 'another --name'
status=0
earfield run "$scene" --listen "127.0.0.1:$port" --name other 2>/dev/null || status=$?
expect_equal "the status with a busy port" "$status" 1

# By the time that it has found the late port, it has seen these.
jack_connect system:capture_1 earfield:in_1
jack_connect earfield:out_1 system:playback_2
earfield run "$scene" --listen 127.0.0.1:0 --name late 2>/dev/null &
late_pid=$!
helper_pids+=" $late_pid"
wait_for are_connected earfield:out_2 late:in_1
kill "$late_pid"
wait "$late_pid"
helper_pids=${helper_pids/ $late_pid/}

for ((round = 1; round <= rounds; round++)); do
    if ((round % 2)); then kill_jack KILL; else kill_jack TERM; fi
    expect_whole "without JACK, round $round"
    start_jack
    wait_for is_heard
    are_connected earfield:out_1 system:playback_1 || fail "the scene's connection is lost"
    are_connected earfield:out_1 system:playback_2 || fail "the user's output connection is lost"
    are_connected earfield:in_1 system:capture_1 || fail "the user's input connection is lost"
    expect_whole "with JACK again, round $round"
done

kill -STOP "$jack_pid"
wait_for answers /status/period 0
let_play 0.1
expect_whole "while JACK is frozen"
kill -CONT "$jack_pid"
wait_for is_heard

jack_disconnect earfield:out_1 system:playback_1
let_play 1
jack_bufsize 1024 >/dev/null
wait_for answers /status/period 1024

earfieldctl send /param/ramp 1 1000
kill_jack
start_jack 44100
wait_for answers /status/rate 44100
wait_for is_heard
expect_whole "at another rate"
earfieldctl dump >"$scratch/dump"
expect_near "the length of a glide, at another rate" \
    "$(awk '$2 == "/param/ramp/underway" { print $5 }' "$scratch/dump")" 1000 0.001
expect_near "the time until what is scheduled" \
    "$(awk '$2 == "/at" { print $3 }' "$scratch/dump")" "100000 - $SECONDS / 2" "$SECONDS"
! are_connected earfield:out_1 system:playback_1 || fail "what the user disconnected is back"
expect_equal "the boot id" "$(earfieldctl get /status/boot_id)" "$boot_id"
earfieldctl send /param/news 7
wait_for grep -q '/param/news 7' "$scratch/watched"
earfieldctl send /emitter/guest/kill
listen
expect_near "the hum at 44.1 kHz" "$(measure "$take" 1 100)" "0.5 * 0.25 * sqrt(0.5)" 0.003

# It must be able to leave a frozen server too.
kill_jack
jack_mode=()
start_jack
wait_for is_heard
kill -STOP "$jack_pid"
stop_daemon
