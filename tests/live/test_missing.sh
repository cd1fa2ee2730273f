#!/usr/bin/env bash
# Files go missing between runs. The rest plays, and each plays again by itself once it is back.
. tests/live/lib.sh
. tests/live/faults.sh

write_scene '[emitter lost]' 'sound = lost' 'loop = yes' \
    '[sound named]' 'file = named.wav' '[ambience named]' 'sound = named' 'group = apart' \
    '[emitter empty]' 'sound = empty' 'loop = yes' \
    '[geometry wall]' 'file = wall.obj' '[emitter behind]' 'sound = hum' 'position = 0 0 -3'
mkdir "$scratch/.away"
printf '%s\n' 'v -50 -50 -2.5' 'v 50 -50 -2.5' 'v 0 50 -2.5' 'f 1 2 3' >"$scratch/wall.obj"
for name in lost named empty spawned; do cp "$scratch/hum.wav" "$scratch/$name.wav"; done
players=(/emitter/lost /ambience/named /emitter/empty /emitter/spawned)
is_occluded() { ! is_near "$(earfieldctl get /emitter/behind/level)" 1/3 0.1; }

start_jack
start_daemon "$scene" --state "$scratch/state"
furnish
earfieldctl send /emitter/spawned/spawn spawned loop 1
earfieldctl send /emitter/lost/gain 0.125
wait_for is_occluded
stop_daemon

mv "$scratch"/{lost.wav,named.wav,empty.wav,spawned.wav,wall.obj} "$scratch/.away"
: >"$scratch/empty.wav"
! earfield check "$scene" 2>/dev/null || fail "check passed a scene with files missing"
# The second run has only what the first has saved.
for run in first second; do
    start_daemon "$scene" --state "$scratch/state"
    earfieldctl send /server/reload
    expect_whole "in the $run run"
    for player in "${players[@]}"; do wait_for answers "$player/state" waiting; done
    for name in lost named.wav empty.wav wall.obj; do wait_for logged "$name"; done
    expect_contains "the health" "$(earfieldctl health 2>&1 || :)" '"spawned" has no file'
    [ "$run" = second ] || stop_daemon
done

! is_occluded || fail "a missing wall occludes"
mv "$scratch"/.away/* "$scratch"
for player in "${players[@]}"; do wait_for answers "$player/state" playing; done
wait_for is_occluded
expect_near "what a message had set" "$(earfieldctl get /emitter/lost/gain)" 0.125 0
expect_whole "once the files are back"
stop_daemon
