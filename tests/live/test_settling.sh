#!/usr/bin/env bash
# A reload that meets a half-written scene waits for the rest.
. tests/live/lib.sh
cd "$scratch"

printf '[tag a]\ndb = -60\n[tag b]\ndb = -20\n' >scene.ini
start_daemon scene.ini
earfieldctl send /tag/b/db -3

exec {writer}>scene.ini
printf '[tag a]\ndb = -6' >&"$writer"
osc /server/reload
sleep 1
expect_equal "the level meanwhile" "$(earfieldctl get /tag/a/db)" -60
printf '0\n[tag b]\ndb = -20\n' >&"$writer"
exec {writer}>&-
earfieldctl send /server/reload
expect_equal "the level from the scene" "$(earfieldctl get /tag/a/db)" -60
expect_equal "the level from a message" "$(earfieldctl get /tag/b/db)" -3

exec {writer}>scene.ini
printf '[tag a]\ndb = -6' >&"$writer"
earfieldctl send /server/reload 2>refusal && fail "a file that never settled was loaded"
expect_contains "the refusal" "$(<refusal)" "still being written"
expect_equal "the level after that" "$(earfieldctl get /tag/a/db)" -60
stop_daemon
