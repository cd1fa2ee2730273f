#!/usr/bin/env bash
# What a stop ends never sounds after it: a cue fires a shot every 1/15 s, and another ends the burst.
. tests/live/lib.sh
. tests/live/recording.sh

bursts=${EARFIELD_ROUNDS:-20}
make_impulse shot 1
make_impulse trigger 32
make_impulse tail 64
cat >"$scratch/scene.ini" <<'INI'
[sound shot]
[sound trigger]
[sound tail]
[cue fire]
do = /play trigger speakers left
do = /cue/shots
[cue shots]
do = /play shot speakers left
do = /at 0.0666667 /cue/shots
[cue cease]
do = /cue/shots/stop
do = /play tail speakers left
INI

start_jack
start_daemon "$scratch/scene.ini"
start_recording $((bursts + 120))
RANDOM=1
for ((burst = 0; burst < bursts; burst++)); do
    earfieldctl send /cue/fire
    let_play 0.07
    sleep "0.0$((RANDOM % 67 + 10))" # so that the stop falls anywhere between two shots
    earfieldctl send /cue/cease
    let_play 0.08
done
stop_recording
stop_daemon

read -r tails shots late < <(measure "$take" 1 impulses | awk '{ sum = int($2 * 256 + 0.5) }
    sum % 64 >= 32 { is_firing = 1 }
    { shots += sum % 32; late += is_firing ? 0 : sum % 32 }
    sum >= 64 { is_firing = 0; tails++ }
    END { print tails + 0, shots + 0, late + 0 }')
echo "$tails bursts had $shots shots, $late of them after the tail"
expect_equal "the count of tails" "$tails" "$bursts"
((shots >= 2 * bursts)) || fail "the cue did not go on firing"
expect_equal "the count of shots after a tail" "$late" 0
