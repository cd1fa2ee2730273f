#!/usr/bin/env bash
# Each fault is told by `health`, /event/health, systemd's status and `explain`, until it has passed.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/manager.sh

says() {
    local status=0
    earfieldctl health >"$scratch/health" || status=$?
    [ $status = "$1" ] && grep -q -- "$2" "$scratch/health"
}

is_last_event() { grep /event/health "$scratch/watched" | tail -n 1 | grep -q -- "$1"; }
is_last_status() { grep ^STATUS= "$scratch/notices" | tail -n 1 | grep -q -- "$1"; }

expect_fault() {
    wait_for says 1 "$1"
    wait_for is_last_event "/event/health .*$1"
    wait_for is_last_status "$1"
}

expect_well() {
    wait_for says 0 '^ok$'
    wait_for is_last_event '/event/health ok$'
    wait_for is_last_status '^STATUS=playing [^;]*; OSC at [^;]*$'
}

# expect_verdict ID VERDICT
expect_verdict() {
    expect_equal "the verdict on $1" "$(earfieldctl explain "$1" | head -n 1)" "/emitter/$1: $2"
}

edit() {
    write_scene '[emitter left]' 'sound = hum' 'position = -2 0 0' "$@"
    earfieldctl send /server/reload
}

start_manager
write_scene '[emitter left]' 'sound = hum' 'position = -2 0 0'
NOTIFY_SOCKET=$scratch/notify start_daemon "$scene" --state "$scratch/state"
wait_for says 1 'there is no JACK'
expect_verdict own 'silent: there is no JACK'
earfieldctl watch '/event/{health,beat}' >"$scratch/watched" &
helper_pids+=" $!"
wait_for grep -q /event/beat "$scratch/watched"
start_jack
expect_well
expect_verdict left audible

earfieldctl send /speaker/left/gain 0
expect_verdict left 'silent: speaker left is at gain 0'
expect_verdict own audible
jack_disconnect earfield:out_2 system:playback_2
expect_fault 'earfield:out_2 is not connected to system:playback_2'
expect_verdict own 'silent: speaker left is at gain 0, and speaker right is not connected'
earfieldctl send /speaker/left/gain 1
expect_verdict left audible
jack_connect earfield:out_2 system:playback_1
expect_well

edit '[speaker left]' 'port = amplifier:in'
expect_fault 'earfield:out_1 is not connected to amplifier:in'
edit '[output]' 'layout = quad' '[speaker front_right]' 'port = system:playback_1'
expect_fault 'earfield:out_3 has no port to go to'
edit '[output]' 'connect = none'
expect_well
edit '[output]' 'connect = system'
expect_well

edit '[emitter broken]' 2>/dev/null && fail "a broken scene was taken"
expect_fault 'the last edit of .*scene.ini was refused'
edit
expect_well

echo junk >"$scratch/spare.wav"
earfieldctl send /server/reload
earfieldctl send /emitter/guest/spawn spare loop 1 || :
expect_fault spare.wav
cp "$scratch/hum.wav" "$scratch/spare.wav"
expect_well

# A loop that began on half a copy goes over to the whole.
head -c 50000 "$scratch/hum.wav" >"$scratch/half.wav"
wait_for earfieldctl send /emitter/guest/spawn half loop 1
expect_fault 'half.wav: is cut short'
cp "$scratch/hum.wav" "$scratch/half.wav"
expect_well
is_past_the_cut() { is_near "$(earfieldctl get /emitter/guest/time)" 0.7 0.3; }
wait_for is_past_the_cut

prlimit --pid "$daemon_pid" --fsize=16:
earfieldctl send /param/unsaved 1
expect_fault 'cannot write .*/state: File too large'
prlimit --pid "$daemon_pid" --fsize=unlimited:
expect_well

kill_jack
expect_fault 'there is no JACK'
stop_daemon
! earfieldctl health 2>/dev/null || fail "a server that has stopped is healthy"
