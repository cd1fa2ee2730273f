# shellcheck shell=bash
# Doing a server harm, and seeing whether its scene is whole. Source it after lib.sh.
# shellcheck disable=SC2154 # lib.sh sets $scratch and the process ids

# How many times each harm is done.
# shellcheck disable=SC2034 # for the tests
rounds=${EARFIELD_ROUNDS:-2}
scene=$scratch/scene.ini

# write_scene [MORE...]: each argument is a further line.
write_scene() {
    [ -e "$scratch/hum.wav" ] || sox -V1 -r 48000 -n -e float -b 32 "$scratch/hum.wav" synth 1 sine 100 vol 0.5
    printf '%s\n' '[sound hum]' 'loop = yes' '[emitter own]' 'sound = hum' 'gain = 0.25' "$@" >"$scene.new"
    mv "$scene.new" "$scene"
}

# What no scene file holds.
furnish() {
    earfieldctl send /emitter/guest/spawn hum 0 0 -2 tags guests
    earfieldctl send /tag/guests/gain 0.5
    earfieldctl send /ambience/air/spawn hum weight 0.25 gain 0
    earfieldctl send /at 100000 /server/panic
}

expect_whole() {
    expect_near "$1: the guest's level" "$(earfieldctl get /emitter/guest/level)" 0.25 1e-4
    expect_equal "$1: the scene's emitter" "$(earfieldctl get /emitter/own/state)" playing
    expect_near "$1: the ambience's share" "$(earfieldctl get /ambience/air/level)" 0.25 1e-4
    expect_equal "$1: the schedule" "$(earfieldctl get /status/scheduled)" 1
}

# Silent one-shots with fresh names and tags, so many a second, until the test ends.
start_traffic() {
    churn "$port" "${1:-200}" &
    helper_pids+=" $!"
}

kill_jack() {
    kill "-${1:-KILL}" "$jack_pid"
    wait "$jack_pid" 2>/dev/null || :
    jack_pid=
    wait_for answers /status/period 0
}

kill_daemon() {
    kill -KILL "$daemon_pid"
    wait "$daemon_pid" 2>/dev/null || :
    daemon_pid=
}

is_heard() {
    [ "$(earfieldctl get /status/period)" -gt 0 ]
}

are_connected() {
    jack_lsp -c "$1" | grep -x " *$2" >/dev/null
}

logged() {
    grep -q -- "$1" "$scratch/daemon.log"
}
