#!/usr/bin/env bash
# The units; and readiness, reload, the watchdog and socket activation, without a manager.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/manager.sh

# The units name the installed program, for which this build stands in.
mkdir -p "$scratch/units/user"
for unit in systemd/*.service systemd/*.socket systemd/user/*; do
    sed "s|/usr/bin/earfield|$BUILD/earfield|" "$unit" >"$scratch/units/${unit#systemd/}"
done
complaints=$(systemd-analyze verify --recursive-errors=no --man=no "$scratch"/units/earfield* 2>&1 &&
    XDG_RUNTIME_DIR=$scratch systemd-analyze --user verify --recursive-errors=no --man=no \
        "$scratch"/units/user/* 2>&1) || fail "$complaints"
expect_equal "what systemd-analyze says" "$complaints" ''
for unit in earfield earfield-jackd earfield-send@ earfield-receive; do
    systemd-analyze security --offline=true --threshold=30 "$scratch/units/$unit.service" \
        >"$scratch/security" || fail "$(<"$scratch/security")"
done
systemd-sysusers --dry-run --root="$scratch" "$PWD/systemd/earfield.sysusers" >/dev/null 2>&1

# run_commands KEY UNIT: as systemd would, until one fails. The scene is $scene.
run_commands() {
    sed -En "s#(/etc|%E)/earfield/scene.ini#$scene#; s/[$][$]/$/g; s/^$1=[-+]*//p" \
        "$scratch/units/$2" | sh -e
}

# The watchdog takes JACK along, and no other end does.
mkdir "$scratch/bin"
printf '%s\n' '#!/bin/sh' 'echo "$*"' >"$scratch/bin/systemctl"
chmod +x "$scratch/bin/systemctl"
after_end() {
    SERVICE_RESULT=$1 PATH=$scratch/bin:$PATH run_commands ExecStopPost earfield.service
}
expect_contains "what follows the watchdog" "$(after_end watchdog)" \
    '--no-block try-restart earfield-jackd.service'
expect_equal "what follows a stop or a crash" "$(after_end success && after_end signal)" ''

# A first run finds a free port.
write_scene
start_jack
start_daemon "$scene"
stop_daemon

start_manager
: >"$scratch/daemon.log"
systemd-socket-activate --datagram -l "127.0.0.1:$port" -E JACK_DEFAULT_SERVER -E JACK_NO_START_SERVER \
    -E "NOTIFY_SOCKET=$scratch/notify" -E WATCHDOG_USEC=100000 \
    "$BUILD/earfield" run "$scene" --state "$scratch/state.score" 2>"$scratch/daemon.log" &
daemon_pid=$!
wait_for logged 'Listening on'
osc /param/first f 5

wait_for has_more READY=1 0
wait_for grep -q '/param/first 5' "$scratch/state.score"
wait_for has_more "STATUS=playing .*:$port" 0
wait_for has_more WATCHDOG=1 2

kill -HUP "$daemon_pid"
wait_for has_more READY=1 1
expect_equal "the notices of reloading" "$(count RELOADING=1)" 1

for unit in earfield.service user/earfield.service; do
    readies=$(count READY=1)
    write_scene 'bogus = 1'
    ! MAINPID=$daemon_pid run_commands ExecReload "$unit" || fail "$unit reloads a bad edit"
    write_scene
    MAINPID=$daemon_pid run_commands ExecReload "$unit"
    wait_for has_more READY=1 "$readies"
done

# No sign of life may come between the news of a freeze and the news of its end.
kill -STOP "$jack_pid"
wait_for has_more 'STATUS=JACK has stopped' 0
osc /at fsf 0.3 /param/later 1
wait_for grep -q '/param/later 1 0' "$scratch/state.score"
expect_contains "the last notice in a freeze" "$(tail -n 1 "$scratch/notices")" 'JACK has stopped'
kill -KILL "$jack_pid"
wait "$jack_pid" 2>/dev/null || :
jack_pid=
wait_for has_more 'STATUS=there is no JACK' 0
wait_for has_more WATCHDOG=1 "$(count WATCHDOG=1)"

stop_daemon
wait_for has_more STOPPING=1 0
expect_equal "the last status" "$(grep ^STATUS= "$scratch/notices" | tail -n 1)" STATUS=
