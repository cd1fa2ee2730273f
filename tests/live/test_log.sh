#!/usr/bin/env bash
# A log that nobody reads stops nothing, and says what it dropped once it is read again.
# shellcheck source=tests/live/lib.sh
. tests/live/lib.sh
cd "$scratch"

start_with_stalled_log() {
    rm -f log.pipe
    mkfifo log.pipe
    exec {pipe}<>log.pipe
    earfield run scene.ini --listen 127.0.0.1:0 2>log.pipe &
    daemon_pid=$!
    : >daemon.log
    until grep -q 'OSC at' daemon.log; do
        read -r -t 120 -u "$pipe" line || fail "the daemon logged no address"
        echo "$line" >>daemon.log
    done
    await_daemon
    dd if=/dev/zero of=log.pipe bs=1 oflag=nonblock 2>/dev/null || :
}

printf '[tag t]\n' >scene.ini
start_with_stalled_log
earfieldctl send /nonsense/1 2>/dev/null && fail "an unknown address was accepted"
earfieldctl send /tag/t/gain 0.5
expect_equal "the gain" "$(earfieldctl get /tag/t/gain)" 0.5
stop_daemon

# Each of these faults is a line of over 20 kB, so that they overrun the backlog.
start_with_stalled_log
long=$(printf 'x%.0s' {1..20000})
for i in {1..100}; do printf '[sound s%d]\nfile = %s.wav\n' "$i" "$long"; done >scene.ini
earfieldctl send /server/reload 2>/dev/null && fail "a scene without its files was accepted"
expect_equal "the gain" "$(earfieldctl get /tag/t/gain)" 1
cat <&"$pipe" >later.log &
helper_pids=$!
wait_for grep -aq 'lines were dropped' later.log
printed=$(grep -ac 'does not exist' later.log)
dropped=$(sed -n 's/^earfield: \([0-9]*\) lines were dropped.*/\1/p' later.log)
((printed < 100 && printed + dropped >= 100)) || fail "$printed were printed, and $dropped dropped"
stop_daemon
