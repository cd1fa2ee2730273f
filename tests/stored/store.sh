#!/usr/bin/env bash
# BUILD=FOLDER tests/stored/store.sh
# Keeps what that build stores, in a folder named for its version. Run it once for each release.
. tests/live/lib.sh
. tests/live/recording.sh
. tests/stored/lib.sh

kept=$here/$(earfield --version | cut -d ' ' -f 2)
mkdir "$kept"
git rev-parse HEAD >"$kept/commit"
render_draws "$kept/draws.txt"

start_jack 8000 256
start_daemon "$scratch/scene.ini" --state "$scratch/state.score"
earfieldctl play "$here/history.score"
let_play 1.5
stop_daemon
cp "$scratch"/state.score{,.scene} "$kept"

# The recording goes on from that state. A tone of 1 kHz comes in from before the edit until after.
start_daemon "$scratch/scene.ini" --state "$scratch/state.score" --record "$scratch/show.score"
RECORD_FEED=earfield:in_1 start_recording
earfieldctl send /emitter/voice/spawn microphone 10 0 -2
let_play 0.5
cp "$scratch/edited.ini" "$scratch/scene.ini"
earfieldctl send /server/reload
earfieldctl send /param/after_edit 3
let_play 0.5
stop_daemon
kill "$recorder_pid"
wait "$recorder_pid"
cp "$scratch"/show.* "$kept"
