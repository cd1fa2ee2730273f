#!/usr/bin/env bash
# `earfieldctl save` and the file itself. test_saving.c has what it writes there.
# shellcheck source=tests/inspector/lib.sh
. "$(dirname "$0")/lib.sh"

# expect_refusal WORDS: saving fails with them, and leaves the file alone.
expect_refusal() {
    local before refusal
    before=$(cat "$scene")
    refusal=$(earfieldctl save "$scene" 2>&1) && fail "it saved, and should have said: $1"
    expect_contains "the refusal" "$refusal" "$1"
    expect_equal "the scene after a refusal" "$(cat "$scene")" "$before"
}

write_scene
printf '[curve duck]\ninput = rain\npoints = 0 0, 1 -6\n' >>"$scene"
chmod 640 "$scene"
cp "$scene" "$scratch/first"
ln -s "$scene" "$scratch/link.ini"
start_daemon "$scene"
expect_contains "the report" "$(earfieldctl save "$scene")" "Nothing differs"
[ ! -e "$scene.bak" ] || fail "there is a backup of nothing"

earfieldctl send /emitter/torch/position 1 2 3
earfieldctl send /emitter/ember/db -20
earfieldctl send /emitter/passing/spawn hum loop 1
inode=$(stat -c %i "$scene")
expect_contains "the report" "$(earfieldctl save "$scratch/link.ini" /emitter/ember/db)" \
    "[emitter ember] gain = 0.1"
expect_equal "the difference" "$(diff "$scratch/first" "$scene" | grep '^[<>]' | xargs)" \
    "< gain = 0 > gain = 0.1"
cmp "$scratch/first" "$scene.bak" || fail "the backup is not the old scene"
[ -L "$scratch/link.ini" ] || fail "the link has been replaced"
[ "$(stat -c %i "$scene")" != "$inode" ] || fail "it was written in place"
expect_equal "the permissions" "$(stat -c %a "$scene" "$scene.bak" | xargs)" "640 640"
expect_contains "the second report" "$(earfieldctl save "$scene")" "Left out: 1 "
grep -q 'position = 1 2 3' "$scene" || fail "the second save wrote nothing"

earfieldctl send /bus/world/db -3
echo '# edited meanwhile' >>"$scene"
expect_refusal "has changed since the server read it"
earfieldctl send /server/reload
earfieldctl send /curve/duck/points 0 0 1 500
expect_refusal "500 is outside the range"
answers /bus/world/db -3 || fail "a refusal has lost the tuning"
[[ $(earfieldctl health || :) != *edit* ]] || fail "the server still speaks of the refused file"
earfieldctl send /server/revert /curve/duck/points
earfieldctl save "$scene" /bus /emitter/passing >/dev/null

# A tracker holds the listener still and a game moves a sound, while a person sets a level.
echo 1 >"$scratch/place"
(for ((step = 1; ; step++)); do
    osc /emitter/torch/position iii "$step" 0 0
    osc /listener/position iii "$(tail -n 1 "$scratch/place")" 0 0
    sleep 0.02
done) &
helper_pids=$!
level=0
saves_the_level_alone() {
    earfieldctl send /bus/master/db $((--level))
    echo $level >>"$scratch/place" # since a spoilt try has saved the last
    wait_for answers /listener/position "$level 0 0"
    [[ $(earfieldctl save "$scene") == *"Saved 1 value"*"Left out: 2 that a client keeps"* ]]
}
expect_mostly 3 saves_the_level_alone
expect_contains "what was named" "$(earfieldctl save "$scene" /listener)" "position = "

stop_daemon
start_daemon_again
expect_equal "a fresh start" "$(earfieldctl get /bus/world/db) $(earfieldctl get /emitter/passing/loop)" \
    "-3 1"
