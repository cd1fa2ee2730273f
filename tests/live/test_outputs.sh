#!/usr/bin/env bash
# Several outputs on JACK: their ports, their health, the tools, and a reload that adds one.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/recording.sh

scene=$scratch/scene.ini
sox -V1 -r 48000 -n "$scratch/hum.wav" synth 1 sine 100 vol 0.5
cat >"$scene" <<'INI'
[output]
connect = none
[listener annex]
position = 0 0 -6
[output annex]
layout = mono
connect = system:playback_2
[output spare]
[emitter fire]
sound = hum
loop = yes
position = 0 0 -8
INI

has_level() {
    record "$take" 0.2 "earfield:$1" >/dev/null && is_near "$(measure "$take" 1 100)" "$2" 0.001
}

start_jack
start_daemon "$scene" --record "$scratch/show.score"
wait_for are_connected earfield:annex_1 system:playback_2
expect_equal 'the ports' "$(jack_lsp earfield: | xargs)" \
    'earfield:out_1 earfield:out_2 earfield:annex_1 earfield:spare_1 earfield:spare_2'
expect_equal 'the connections of the spare output' "$(jack_lsp -c earfield:spare_1 | wc -l)" 1
wait_for earfieldctl health
expect_mostly 3 has_level annex_1 0.25

expect_equal 'the level in the annex' "$(earfieldctl get --output annex /emitter/fire/level)" 0.5
expect_contains 'the explanation' "$(earfieldctl explain fire --output=annex)" 'fire: audible'
expect_contains 'that of the spare' "$(earfieldctl explain --output spare fire)" \
    'speaker spare.left is not connected'
expect_contains 'a mistyped output' "$(earfieldctl explain --output anex fire 2>&1 || :)" '"annex"'
earfieldctl send /listener/annex/teleport 0 0 -4
let_play 0.3
stop_daemon
earfield render "$scene" "$scratch/show.score" --output annex -o "$scratch/annex.wav"
expect_equal 'the channels of the render' "$(soxi -V1 -c "$scratch/annex.wav")" 1
expect_contains 'a render with no file' \
    "$(cd "$scratch" && ! earfield render "$scene" show.score --output annex 2>&1)" '-o must name'
sox -V1 "$scratch/annex.wav" "$take" trim -0.2
expect_near 'the annex in the recording' "$(measure "$take" 1 100)" 0.125 0.001

start_daemon "$scene"
sed -i 's/^\[output spare\]/[output yard]\nlayout = mono\nconnect = nowhere:in/' "$scene"
earfieldctl send /server/reload
wait_for jack_lsp earfield:yard_1
wait_for are_connected earfield:annex_1 system:playback_2
expect_mostly 3 has_level yard_1 0.0625
expect_contains 'the health' "$(earfieldctl health 2>&1 || :)" 'earfield:yard_1 is not connected'
stop_daemon

# A recording whose reload took one room away, and brought a stem, a listener and an equaliser.
cat >"$scratch/edited.scene-1.ini" <<'INI'
[output gone]
layout = mono
[speaker gone.centre]
gain = 0.5
[emitter fire]
sound = hum
loop = yes
outputs = gone main
INI
cat >"$scene" <<'INI'
[output]
layout = mono
listeners = main two
[listener two]
[speaker centre]
effects = eq
[effect eq]
type = peak
frequency = 100
db = -20
[output score]
layout = mono
buses = music
[bus music]
[emitter fire]
sound = hum
loop = yes
bus = music
INI
echo '1 /server/reload' >"$scratch/edited.score"
earfield render "$scene" "$scratch/edited.score" --output all --seconds 2 -o "$scratch/edited.wav"
while read -r what channel from expected; do
    sox -V1 "$scratch/edited.wav" "$take" remix "$channel" trim "$from" 0.2
    expect_near "$what at $from s" "$(measure "$take" 1 100)" "$expected" 0.001
done <<'END'
main 1 0.5 0.5
main 1 1.5 0.05
score 2 0.5 0
score 2 1.5 0.5
gone 3 0.5 0.25
gone 3 1.5 0
END
