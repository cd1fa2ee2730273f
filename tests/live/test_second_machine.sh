#!/usr/bin/env bash
# Two machines, as two network namespaces with a JACK each, joined by the units' own commands. The
# far speaker is heard; the link is cut, which the near room does not notice; the far one returns.
if [ "${1:-}" != --as-near ]; then
    machine=(unshare --map-root-user --net --mount)
    "${machine[@]}" true 2>/dev/null || { echo 'Skipped: namespaces are not allowed here.' && exit; }
    exec "${machine[@]}" "$0" --as-near
fi
mount -n -t tmpfs tmpfs /dev/shm
ip link set lo up
. tests/live/lib.sh
. tests/live/faults.sh

unshare --net --mount sh -c 'mount -n -t tmpfs tmpfs /dev/shm && echo ready && exec sleep 900' \
    >"$scratch/far.log" &
far_pid=$!
helper_pids=$far_pid
wait_for grep -q ready "$scratch/far.log"
on_far=(nsenter --target "$far_pid" --net --mount --wd="$PWD")
ip link add near type veth peer name far netns "$far_pid"
ip address add 192.0.2.1/24 dev near
ip link set near up
"${on_far[@]}" ip address add 192.0.2.2/24 dev far
"${on_far[@]}" ip link set far up

# command_of KEY UNIT: a line of shell, with the unit's own settings as defaults.
command_of() {
    local setting
    for setting in $(sed -n 's/^Environment=//p' "systemd/$2" | xargs); do
        # shellcheck disable=SC2016 # the later shell expands it
        printf 'export %s="${%s-%s}"; ' "${setting%%=*}" "${setting%%=*}" "${setting#*=}"
    done
    sed -n "s/[$][$]/$/g; s/%i/annex/g; s/^$1=/exec /p" "systemd/$2"
}

for unit in earfield-send@.service earfield-receive.service; do
    ! sh -c "$(command_of ExecCondition $unit)" >/dev/null || fail "$unit starts with no address"
    ADDRESS=192.0.2.2 sh -c "$(command_of ExecCondition $unit)"
done

# zita fails without the real-time priority and the locked memory that the units grant, and that a test
# may not have. With this it asks for neither.
echo 'int pthread_attr_setinheritsched(void *a, int b) { return 0; } int mlockall(int a) { return 0; }' |
    cc -shared -fPIC -x c -o "$scratch/modest.so" -
modestly=(env "LD_PRELOAD=$scratch/modest.so" sh -c)

# A busy machine stops both clocks now and then, which only a long buffer rides out.
export ADDRESS=192.0.2.2 BUFFER_MS=200
"${on_far[@]}" jackd -n "$JACK_DEFAULT_SERVER" --no-realtime "${jack_mode[@]}" -d dummy -r 44100 \
    -p 1024 >"$scratch/far-jackd.log" 2>&1 &
helper_pids="$! $helper_pids"
wait_for "${on_far[@]}" jack_lsp
"${on_far[@]}" "${modestly[@]}" "$(command_of ExecStart earfield-receive.service)" \
    >"$scratch/receive.log" 2>&1 &
helper_pids+=" $!"
MAINPID=$! "${on_far[@]}" sh -c "$(command_of ExecStartPost earfield-receive.service)" >>"$scratch/receive.log" 2>&1 ||
    fail "the receiver did not start: $(<"$scratch/receive.log")"
expect_contains "the far card's links" "$("${on_far[@]}" jack_lsp -c system:playback_2)" receive:out_2

start_jack 48000 1024
write_scene 'outputs = main' '[output annex]' 'connect = annex' \
    '[emitter far]' 'sound = hum' 'speakers = annex.right'
start_daemon "$scene"
answers /speaker/annex.right/connected 0
"${modestly[@]}" "$(command_of ExecStart earfield-send@.service)" >"$scratch/send.log" 2>&1 &
helper_pids+=" $!"
wait_for answers /speaker/annex.right/connected 1

# far_has LEFT RIGHT: the amplitudes of the hum, over a quarter of a second.
far_has() {
    "${on_far[@]}" record "$scratch/far.wav" 0.25 receive:out_1 receive:out_2 &&
        is_near "$(measure "$scratch/far.wav" 1 100)" "$1" 0.01 &&
        is_near "$(measure "$scratch/far.wav" 2 100)" "$2" 0.01
}
wait_for far_has 0 0.5

record "$scratch/near.wav" 600 earfield:out_1 >"$scratch/record.log" &
recorder_pid=$!
helper_pids+=" $recorder_pid"
wait_for grep -q recording "$scratch/record.log"
ip link set near down
wait_for far_has 0 0
expect_equal "the near room's health" "$(earfieldctl health)" ok
ip link set near up
wait_for far_has 0 0.5
kill "$recorder_pid"
wait "$recorder_pid"

expect_near "the near room's hum" "$(measure "$scratch/near.wav" 1 100)" '0.125 / sqrt(2)' 1e-4
click=$(measure "$scratch/near.wav" 1 click)
((${click%.*} < -90)) || fail "the near room had a click of $click dBFS"
stop_daemon
