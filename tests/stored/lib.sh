# shellcheck shell=bash
# The files that the scenes here name. Source it after tests/live/lib.sh.
# shellcheck disable=SC2154 # that sets $scratch

here=tests/stored

# make_sound NAME SECONDS
make_sound() {
    sox -V1 -r 8000 -n -e float -b 32 "$scratch/$1.wav" synth "$2" sine 100 vol 0.5
}

make_sound hum 1
make_sound short 0.7
make_sound middling 1.3
make_sound lengthy 1.9
make_sound long 40
printf '%s\n' 'o wall' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3' >"$scratch/wall.obj"
cp "$here/scene.ini" "$scratch/scene.ini"
sed -f "$here/edited.sed" "$here/scene.ini" >"$scratch/edited.ini"

# render_draws OUT: the answers that tell what seed 7 draws.
render_draws() {
    cp "$here"/draws.* "$scratch"
    earfield render "$scratch/draws.ini" "$scratch/draws.score" --seed 7 -o "$scratch/draws.out" >"$1"
}
