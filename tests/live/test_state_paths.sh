#!/usr/bin/env bash
# What --state may name: links are followed, and what it would destroy is refused.
. tests/live/lib.sh
. tests/live/faults.sh

# Root reads anything, unless it gives that up.
as_user=()
((UID)) || as_user=(setpriv '--bounding-set=-dac_override,-dac_read_search' --inh-caps=-all)

# expect_refusal WORDS OPTION...
expect_refusal() {
    local said status=0
    said=$(timeout 120 "${as_user[@]}" earfield run "$scene" --listen 127.0.0.1:0 "${@:2}" 2>&1) ||
        status=$?
    expect_equal "the status with ${*:2}" "$status" 1
    expect_contains "the refusal of ${*:2}" "$said" "$1"
}

# expect_kept_in FILE LINK: over two runs.
expect_kept_in() {
    start_daemon "$scene" --state "$2"
    earfieldctl send /param/kept 7
    stop_daemon
    [ -L "$2" ] || fail "the link $2 was replaced"
    grep -qs '/param/kept 7' "$1" || fail "the state is not in $1"
    start_daemon "$scene" --state "$2"
    expect_equal "what was kept through $2" "$(earfieldctl get /param/kept)" 7
    stop_daemon
}

write_scene
claim_jack
cd "$scratch"
mkdir -p disk/links

ln -s "$scratch/disk/first.score" absolute
ln -s absolute chain
expect_kept_in disk/first.score chain
# The parent of a linked folder is not the folder that holds the link.
ln -s disk/links shortcut
ln -s ../second.score disk/links/relative
expect_kept_in disk/second.score shortcut/relative

ln -s loop loop
expect_refusal 'loop: cannot read it' --state loop
expect_refusal 'an ordinary file' --state disk

cp disk/first.score before
chmod 0 disk/first.score
expect_refusal 'cannot read it: Permission denied' --state disk/first.score
chmod 600 disk/first.score disk
expect_refusal 'cannot read it: Permission denied' --state disk/first.score
chmod 700 disk

expect_refusal 'both the state and the recording' --state disk/first.score --record disk/first.score
expect_refusal 'both the state and the recording' --state disk/new --record "$scratch/disk/./new"
ln -s disk/new ahead
expect_refusal 'both the state and the recording' --state ahead --record disk/new
cmp before disk/first.score
expect_equal "the files after the refusals" "$(echo disk/*)" 'disk/first.score disk/first.score.scene disk/links disk/second.score disk/second.score.scene'
