# shellcheck shell=bash
# A scene with one of all that the inspector can edit, and a library of 3,000 sounds.
# shellcheck source=tests/inspector/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

write_library() {
    local folder=$scratch/library/forêt take names=()
    sox -n -r 48000 -e float "$scratch/hum.wav" synth 1 sine 200 vol 0.25
    sox -n -r 48000 -e float "$scratch/tone.wav" synth 30 sine 1000 vol 0.25
    sox -n -r 48000 "$scratch/click.wav" synth 0.01 sine 1000
    mkdir -p "$folder"
    for take in $(seq -w 100); do
        names+=("$folder/a long name that all of these takes have in common $take.wav")
    done
    tee "${names[@]}" <"$scratch/click.wav" >/dev/null
    for take in $(seq 29); do cp -rl "$folder" "$scratch/library/place $take"; done
    cp "$scratch/click.wav" "$scratch/"$'cafe\xcc\x81'.wav
    cp "$scratch/hum.wav" "$scratch/from\\windows.wav"
}

write_studio() {
    write_library
    printf 'v -3 -9 -12\nv 9 -9 -12\nv 3 9 -12\nf 1 2 3\n' >"$scratch/wall.obj"
    cat >"$scene" <<'SCENE'
[listener guest]
position = -8 0 6

[output phones]
listeners = guest

[output hall]
panning = dbap
[speaker west]
output = hall
position = -12 2 -12
[speaker east]
output = hall
position = 12 2 -12

[sound hum]
loop = yes
[sound tone]
relative = yes

[emitter torch]
sound = hum
position = -4 0 0
tags = quiet
[emitter ember]
sound = hum
position = -4 0 0.1
gain = 0
[emitter far]
sound = hum
position = 12 0 8
max_distance = 3
[tag quiet]
gain = 0

[bus music]
db = -6     # under the voices
effects = tilt
[effect tilt]
type = peak

[param wind]
range = 0 1
glide = 30
[param fine]
default = 0.555
[curve gust]
input = wind
points = 0 -40, 1 0

[reverb cave]
box = 6 0 -6  4 4 4
[reverb pond]
polygon = -10 -4, -4 -4, -10 -10

[path lane]
points = 0 1 4, 4 1 4
shape = smooth

[geometry wall]
file = wall.obj
[geometry door]
box = 0 0 0  0.5 2 0.05
position = 3 0 8
SCENE
}
