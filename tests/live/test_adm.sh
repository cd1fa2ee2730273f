#!/usr/bin/env bash
# ADM-OSC's own port: closed unless the scene opens it, for nothing else, and answered at reply_port.
. tests/live/lib.sh

scene=$scratch/scene.ini
udp_sockets() { ss -Hulnp | grep -c "pid=$daemon_pid,"; }
adm_port() { sed -n 's/.*ADM-OSC on UDP .*:\([0-9]*\)$/\1/p' "$scratch/daemon.log" | tail -n 1; }
adm() { oscsend 127.0.0.1 "$(adm_port)" "$@"; }
port_of() { ss -Hulnp | sed -n "s/.*:\([0-9][0-9]*\) .*pid=$1,.*/\1/p" | head -n 1 | grep .; }
reload_with() {
    printf '[adm]\nobjects = 2\nreply_port = %s\n%b' "$reply_port" "$1" >"$scene"
    earfieldctl send /server/reload
}

oscdump -L 0 >"$scratch/replies" &
helper_pids=$!
wait_for port_of "$helper_pids"
reply_port=$(port_of "$helper_pids")

printf '[adm]\nobjects = 2\n' >"$scene"
launch_daemon "$scene"
expect_equal "the count of UDP sockets by default" "$(udp_sockets)" 1

reload_with 'listen = 127.0.0.1:0\n'
wait_for grep -q 'ADM-OSC on UDP' "$scratch/daemon.log"
adm /adm/obj/2/aed fff 90 0 2
adm /adm/obj/2/x
wait_for grep -q '/adm/obj/2/x f -1.0' "$scratch/replies"
expect_equal "its position" "$(earfieldctl get /emitter/2/position)" "-1 0 0"

adm /emitter/2/kill
wait_for grep -q 'this port takes only' "$scratch/replies"
[ "$(earfieldctl get /emitter/2/state)" != stopped ] || fail "ADM-OSC's port stopped an emitter"

# An edit that cannot have its port changes nothing.
! reload_with "listen = 127.0.0.1:$port\n" 2>"$scratch/refusal" || fail "a busy port was taken"
expect_contains "the refusal" "$(cat "$scratch/refusal")" "give listen in [adm] another port"
adm /adm/obj/1/gain f 0.5
wait_for answers /emitter/1/gain 0.5

printf '[adm]\nlisten = 0.0.0.0:4001\n' >"$scratch/open.ini"
! earfield check "$scratch/open.ini" 2>"$scratch/refusal" || fail "it may listen to all, with no allow"
expect_contains "the fault" "$(cat "$scratch/refusal")" "open.ini:2"

reload_with ''
expect_equal "the count of UDP sockets without listen" "$(udp_sockets)" 1
stop_daemon
