#!/usr/bin/env bash
# Runs the manual's code blocks, a page at a time, in a folder that has the examples' files.
#
#   ini     a scene, which must pass `check`     score   rendered with the last scene
#   sh      commands, which must succeed         text    what the block before it prints
#
# A block whose first line is `# NAME.ini` or `# NAME.score` is saved under that name.
# shellcheck source=tests/examples/lib.sh
. tests/examples/lib.sh

PAGES=(containers music paths adm tutorial scenes messages mixing curves buses cues
    effects ambience space speakers headphones channels dome
    ambisonics second-machine outputs museum sound-files acoustics rooms coming-from words limits tuning)
root=$PWD

restart_daemon() {
    [ -z "$daemon_pid" ] || stop_daemon
    start_daemon "$@"
}

# The pages use the default JACK server and port, which are not the test's to touch.
run_commands() {
    eval "$(sed -e '/^jackd /d' -e 's/^earfield run \(.*\) &$/restart_daemon \1/' \
        -e "s/localhost 7733/127.0.0.1 $port/" "$1")"
}

# Writes each block to a file named LINE.LANGUAGE.
split_blocks() {
    awk -v folder="$2" '
        /^```/ { file = $0 == "```" ? "" : sprintf("%s/%04d.%s", folder, NR, substr($0, 4)); next }
        file { print > file }' "$1"
}

# Word for word, but numbers need agree only as far as the page gives them.
expect_output() {
    paste <(xargs -n1 <"$1") <(xargs -n1 <"$scratch/printed") | awk -F'\t' '
        $1 != $2 && !($1 $2 ~ /^[-0-9.e]+$/ && $1 != "" && $2 != "" && ($1 - $2) ^ 2 < 0.001 ^ 2) {
            exit 1
        }' || fail "$place: it printed"$'\n'"$(cat "$scratch/printed")"
}

save() {
    local name
    name=$(sed -n '1s/^# \([a-z]*\.\(ini\|score\)\)$/\1/p' "$1")
    cp "$1" "${name:=$2}"
    echo "$name"
}

run_block() {
    case $1 in
    *.ini)
        scene=$(save "$1" scene.ini)
        expect_clean_scene "$scene"
        ;;
    *.score)
        earfield render "$scene" "$(save "$1" page.score)" -o "$scratch/out.wav" \
            >"$scratch/printed" || fail "$place: a line was refused"
        ;;
    *.sh) run_commands "$1" >"$scratch/printed" ;;
    *.text) expect_output "$1" ;;
    *) fail "$place: a block of this kind cannot be run" ;;
    esac
}

run_page() {
    mkdir "$scratch/$1" "$scratch/$1.blocks"
    cp -rs "$root"/config/{sounds/*,*.obj} "$scratch/$1"
    cp -rs "$root/config" "$scratch/$1"
    split_blocks "$root/docs/$1.md" "$scratch/$1.blocks"
    cd "$scratch/$1"
    for block in "$scratch/$1.blocks"/*; do
        place="docs/$1.md:$(basename "${block%.*}" | sed 's/^0*//')"
        echo "$place"
        run_block "$block"
    done
}

start_jack 48000
for page in "${PAGES[@]}"; do
    run_page "$page"
done
stop_daemon
