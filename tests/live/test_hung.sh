#!/usr/bin/env bash
# JACK is frozen before the daemon comes, so opening the client hangs.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/manager.sh
. tests/live/recording.sh

is_turn_free() { flock --nonblock /dev/shm true; }
is_turn_taken() { ! is_turn_free; }

write_scene
start_manager
start_jack
kill -STOP "$jack_pid"
NOTIFY_SOCKET=$scratch/notify WATCHDOG_USEC=100000 launch_daemon "$scene"
wait_for has_more READY=1 0
wait_for is_turn_taken
furnish

# Another earfield waits for its turn to open, but not for ever.
jackd -n earfield-test-other --no-realtime -d dummy >"$scratch/other-jackd.log" 2>&1 &
other_jack_pid=$!
earfield run "$scene" --listen 127.0.0.1:0 --jack-server earfield-test-other 2>"$scratch/other.log" &
other_pid=$!
helper_pids+=" $other_pid $other_jack_pid"
wait_for grep -q '^earfield: playing' "$scratch/other.log"

# The scene goes on, but the manager gets no sign of life.
wait_for has_more 'STATUS=JACK has stopped' 0
let_play 0.3
expect_contains "the last notice" "$(tail -n 1 "$scratch/notices")" 'JACK has stopped'
expect_whole "while the call hangs"

kill -CONT "$jack_pid"
wait_for has_more STATUS=playing 0
wait_for has_more WATCHDOG=1 "$(count WATCHDOG=1)"
wait_for is_turn_free
expect_whole "once JACK has answered"
stop_daemon
