#!/usr/bin/env bash
# live.sh MINUTES
# Traffic, dumps, reloads, new engines and deaths of JACK, round after round. The last third of the
# run must need no more memory, descriptors or threads than the middle third did.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/recording.sh

seconds=$(($1 * 60))
write_scene
start_jack
start_daemon "$scene" --state "$scratch/state.score" --record "$scratch/run.score"
furnish
start_traffic 1000

measure_daemon() {
    local status=/proc/$daemon_pid/status descriptors=("/proc/$daemon_pid/fd/"*)
    echo "$(awk '/^RssAnon/ { print $2 }' "$status") ${#descriptors[@]} $(awk '/^Threads/ { print $2 }' "$status")"
}

round=0
while ((SECONDS < seconds)); do
    round=$((round + 1))
    write_scene '[server]' "voices = $((100 + round / 4 % 2))" "[tag round$round]"
    earfieldctl send /server/reload
    earfieldctl dump >/dev/null
    if ((round % 3 == 0)); then
        kill_jack
        start_jack
    fi
    wait_for is_heard
    let_play 2
    expect_whole "round $round"
    echo "$((SECONDS * 3 / seconds)) $(measure_daemon)" >>"$scratch/figures"
done
stop_daemon

# A reading can catch a file or a thread in passing, so each third is judged by its lowest.
awk -v rounds="$round" '
    { third = $1 > 2 ? 2 : $1
      for (i = 2; i <= 4; i++) if (!((third, i) in low) || $i < low[third, i]) low[third, i] = $i }
    END { for (third = 0; third < 3; third++)
              printf "third %d of %d rounds: %d kB, %d descriptors, %d threads\n", third + 1, rounds,
                  low[third, 2], low[third, 3], low[third, 4]
          exit low[2, 2] > low[1, 2] * 1.05 || low[2, 3] > low[1, 3] || low[2, 4] > low[1, 4] }
' "$scratch/figures" || fail "the daemon grows"
