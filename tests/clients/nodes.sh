# shellcheck shell=bash
# For the tests of Godot's nodes and Unity's components, after lib.sh.

# wait_until_near ADDRESS NUMBER...: they may be awk expressions.
wait_until_near() {
    wait_for reads_near "$@"
}

reads_near() {
    local values expected i=0
    read -ra values < <(earfieldctl get "$1" | sed 's|^/[^ ]* ||')
    [ "${#values[@]}" = $(($# - 1)) ] || return
    for expected in "${@:2}"; do
        is_near "${values[i++]}" "$expected" 0.001 || return
    done
}

# Once the game has heard this answer, the server has taken all that it sent before.
sync_game() {
    syncs=$((syncs + 1))
    order "sync token$syncs"
    wait_for has_printed "^reply /server/sync token$syncs\$"
}
