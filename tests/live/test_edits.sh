#!/usr/bin/env bash
# An edit is the latest word on its key, with a new engine too; and a recording replays each edit.
. tests/live/lib.sh
. tests/live/faults.sh

edit() {
    write_scene "$@"
    earfieldctl send /server/reload
}

write_scene '[tag t]' 'gain = 0.1' '[emitter old]' 'sound = hum'
start_jack
start_daemon "$scene" --record "$scratch/show.score"
earfieldctl send /param/step 1
earfieldctl send /server/reload
edit '[tag t]' 'gain = 0.2' '[emitter old]' 'sound = hum' '[sound extra]' 'file = hum.wav'
earfieldctl send /emitter/guest/spawn extra loop 1
earfieldctl send /emitter/old/pitch 3
earfieldctl send /emitter/own/pitch 5
earfieldctl send /tag/t/gain 0.9
edit '[tag t]' 'gain = 0.3' '[output]' 'layout = quad'
expect_equal "the edited gain" "$(earfieldctl get /tag/t/gain)" 0.3
expect_equal "a pitch that only a message set" "$(earfieldctl get /emitter/own/pitch)" 5
expect_equal "the emitters left" "$(earfieldctl get /status/emitters)" 1
expect_equal "the refusals" "$(earfieldctl get /status/errors)" 0
stop_daemon

# Asks before each edit, and after the last has had time to glide.
awk '$2 == "/server/reload" { print $1, "/tag/t/gain"; print $1, "/status/emitters" }
    { print } END { print $1 + 1, "/tag/t/gain" }' "$scratch/show.score" >"$scratch/asking"
mv "$scratch/asking" "$scratch/show.score"
replies=$(earfield render "$scene" "$scratch/show.score" -o "$scratch/show.wav" | cut -d ' ' -f 3 | xargs)
expect_equal "what the render went through" "$replies" '0.1 2 0.9 3 end 0.3'
expect_equal "its channels" "$(soxi -V1 -c "$scratch/show.wav")" 4
