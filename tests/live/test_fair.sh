#!/usr/bin/env bash
# One client asks for too much or holds too much, and the others and the watchdog are served.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/manager.sh
cd "$scratch"

write_scene '[cue loop]' 'do = /param/beat 1' 'do = /at 0.1 /cue/loop'
awk 'BEGIN { for (i = 0; i < 10000; i++)
    print "[emitter e" i "]\nsound = hum\nposition =", i, "0 0\nmax_distance = 10" }' >>"$scene"
start_manager
NOTIFY_SOCKET=$scratch/notify WATCHDOG_USEC=100000 start_daemon "$scene"

# A client's wide queries are answered one after another, so the last of 250 is minutes away. Its
# sync comes after that, and tells when they are done.
exec {greedy}<>"/dev/tcp/127.0.0.1/$port"
grep -ac /server/sync <&"$greedy" >synced &
helper_pids+=" $!"
for _ in {1..250}; do printf '\0\0\0\x14/emitter/*/*\0\0\0\0,\0\0\0'; done >&"$greedy"
printf '\0\0\0\x14/server/sync\0\0\0\0,\0\0\0' >&"$greedy"
for round in {1..20}; do
    earfieldctl send /param/round "$round"
    expect_equal "an answer during the wide queries" "$(earfieldctl get /param/round)" "$round"
done
expect_equal "a narrow wildcard's answers" "$(earfieldctl get '/emitter/e999?/state' | wc -l)" 10
wait_for has_more WATCHDOG=1 $(($(count WATCHDOG=1) + 20))
kill -0 $! || fail "the greedy client was cut off"
stop_daemon
wait $! || :
expect_equal "the greedy client's syncs" "$(<synced)" 0

write_scene '[cue loop]' 'do = /param/beat 1' 'do = /at 0.1 /cue/loop'
start_daemon "$scene" --state state.score
for _ in {1..256}; do
    exec {held}<>"/dev/tcp/127.0.0.1/$port"
    printf '\0\0\0\x14/server/sync\0\0\0\0,\0\0\0' >&"$held"
done
earfieldctl send /param/round 1

expect_room() {
    earfieldctl send /at 0.01 /param/round "$1"
    wait_for answers /param/round "$1"
    earfieldctl send /cue/loop
    earfieldctl send /param/beat 0
    wait_for answers /param/beat 1
    earfieldctl send /cue/loop/stop
}

awk 'BEGIN { for (i = 0; i < 65537; i++) print "0 /at 30000000 /param/later", i }' >hog.score
earfieldctl play hog.score 2>refusals && fail "one client has scheduled more than its share"
expect_contains "the refusal" "$(<refusals)" "schedule is full"
expect_room 2
stop_daemon
start_daemon "$scene" --state state.score
expect_equal "the restored schedule" "$(earfieldctl get /status/scheduled)" 65536
expect_room 3
stop_daemon
