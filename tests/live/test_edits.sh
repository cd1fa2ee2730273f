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
earfieldctl send /bus/world/gain 0 1000
edit '[tag t]' 'gain = 0.3' '[output]' 'layout = quad' '[bus world]' 'gain = 0.4'
expect_equal "an edited gain that was gliding" "$(earfieldctl get /bus/world/gain)" 0.4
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

# A new engine keeps what a reload in place would keep, and refuses what that would refuse.
echo junk >"$scratch/junk.flac"
write_scene '[bus fx]' '[emitter once]' 'sound = hum' 'loop = no'
start_daemon "$scene" --record "$scratch/more.score" --state "$scratch/state"
earfieldctl send /emitter/guest/spawn hum bus fx
earfieldctl send /emitter/once/kill
refusal=$(edit '[server]' 'voices = 64' '[emitter once]' 'sound = junk' 2>&1) && fail "junk was taken"
expect_contains "the refusal" "$refusal" junk.flac
edit '[sound mic]' 'input = 1' '[emitter once]' 'sound = mic'
expect_equal "the emitter whose bus has gone" "$(earfieldctl get /emitter/guest/state)" playing
expect_equal "the emitter with a new sound" "$(earfieldctl get /emitter/once/state)" playing
earfieldctl send /emitter/own/gain 0.75
earfieldctl send /emitter/own/pitch 5
earfieldctl send /emitter/once/kill
stop_daemon
earfield render "$scene" "$scratch/more.score" -o "$scratch/more.wav" >/dev/null

# So does a restart.
sed -i 's/gain = 0.25/gain = 0.5/; s/sound = mic/sound = hum/' "$scene"
start_daemon "$scene" --state "$scratch/state"
expect_equal "a gain edited while it was down" "$(earfieldctl get /emitter/own/level)" 0.5
expect_equal "an emitter given a new sound meanwhile" "$(earfieldctl get /emitter/once/state)" playing
expect_equal "a pitch that was not" "$(earfieldctl get /emitter/own/pitch)" 5
earfieldctl send /emitter/own/gain 0.75
stop_daemon
start_daemon "$scene" --state "$scratch/state"
expect_equal "a gain set since that edit" "$(earfieldctl get /emitter/own/level)" 0.75
stop_daemon

# A scene that has been spoilt gives way to the last good one, until it is mended.
cp "$scene" "$scratch/good"
echo junk >"$scratch/junk.obj"
for fault in 'db = loud' $'[geometry g]\nfile = junk.obj' $'[sound junk]' $'[server]\nallow = nobody'; do
    printf '%s\n' "$(<"$scratch/good")" "$fault" >"$scene"
    start_daemon "$scene" --state "$scratch/state"
    logged 'playing the last good version of' || fail "it plays a scene with: $fault"
    logged 'loud\|junk\|nobody' || fail "it does not name the fault in: $fault"
    stop_daemon
done
: >"$scene"
start_daemon "$scene" --state "$scratch/state"
logged 'playing the last good version of' || fail "it does not say what it plays"
expect_equal "the state under the last good scene" "$(earfieldctl get /emitter/own/level)" 0.75
edit '[tag mended]' 'gain = 0.5'
expect_equal "the mended scene" "$(earfieldctl get /tag/mended/gain)" 0.5
stop_daemon

# Each version finds its sounds in its own folder.
mkdir "$scratch/old" "$scratch/new"
cp "$scratch/hum.wav" "$scratch/old/first.wav"
cp "$scratch/hum.wav" "$scratch/new/second.wav"
printf '%s\n' '[server]' 'sounds = old' >"$scratch/moved.scene-1.ini"
printf '%s\n' '[server]' 'sounds = new' >"$scene"
printf '%s\n' '0 /play first' '1 /server/reload' '1 /play second' >"$scratch/moved.score"
earfield render "$scene" "$scratch/moved.score" -o "$scratch/moved.wav"
