#!/usr/bin/env bash
# `render` of a recording does what the live run did; and a burst of spawns loses none unseen.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/recording.sh

write_scene 'random_db = -20 0' '[sound drip]' 'file = hum.wav' 'random_pitch = -5 5' \
    '[scatter drips]' 'sound = drip' 'interval = 0.02 0.05'
echo earlier >"$scratch/run.score"
start_jack
start_daemon "$scene" --record "$scratch/run.score"
earfieldctl send /emitter/guest/spawn hum 1 0 0 random_db -9 0 offset random
earfieldctl send /tag/t/fade 0 100

# Timetags go by the wall clock, which a busy machine's audio may fall behind, but not every time.
recording=$scratch/run-2.score try=0
keeps_timetags_apart() {
    try=$((try + 1))
    printf '%s\n' "0 /param/first $try" "0.25 /param/second $try" '0.25 /play drip' >"$scratch/timed.score"
    earfieldctl play "$scratch/timed.score" || return
    wait_for grep -qE "/param/second $try( |\$)" "$recording"
    is_near "$(awk '{ at[$2] = $1 } END { print at["/param/second"] - at["/param/first"] }' "$recording")" \
        0.25 0.1
}
wait_for keeps_timetags_apart
earfieldctl send /play nothing 2>/dev/null && fail "an unknown sound was played"
earfieldctl dump >"$scratch/live"
stop_daemon

expect_equal "the earlier recording" "$(<"$scratch/run.score")" earlier
earfield render "$scene" "$recording" -o "$scratch/again.wav" |
    sed -n 's|^[0-9.]* /server/dump "\(.*\)"$|\1|p' >"$scratch/rendered"

# The dumps hold each draw, each place to the frame, and the scatter's next time. Slots are reused
# as ends are heard of, so the order may differ. On a busy machine a start can be late, so the
# engine's own times are left out.
control_side() { sed -E 's/resume [^ ]+ [^ ]+/resume/' "$1" | grep -v '^0 /play' | sort; }
diff <(control_side "$scratch/live") <(control_side "$scratch/rendered")
drops() { sed -nE 's|^0 /play drip position (.*) resume .*|\1|p' "$1" | sort; }
shared=$(comm -12 <(drops "$scratch/live") <(drops "$scratch/rendered") | wc -l)
((shared >= 3)) || fail "the render has only $shared of the scatter's places"

write_scene
start_daemon "$scene"
churn "$port" burst 5000
all_counted() {
    osc /server/sync i 1 # the kernel tells of its losses with the next packet
    (($(earfieldctl get /status/emitters) + $(earfieldctl get /status/dropped) >= 5001))
}
wait_for all_counted
dropped=$(earfieldctl get /status/dropped)
echo "a burst of 5000 spawns lost $dropped"
logged rmem_max || expect_equal "the spawns lost from a full-sized buffer" "$dropped" 0
stop_daemon
