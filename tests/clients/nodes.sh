# shellcheck shell=bash disable=SC2154 # lib.sh sets $scratch
# For the tests of Godot's nodes and Unity's components, after lib.sh.

# shellcheck disable=SC2034 # for start_server
node_scene=('[listener second]' '[sound organ]' 'file = sounds/hum.wav' 'loop = yes' 'curves = release'
    '[curve release]' 'input = release_time' 'points = 0 0, 200 -6')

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

# Both games answer to the same orders, with the same numbers.
check_second_listener() {
    order join
    wait_until /listener/second/position '0 5 9'
    wait_until /listener/second/focus '2 0 0'
    wait_until /listener/position '1 2 3'
    wait_until /listener/focus none
    order lose_hero
    wait_until /listener/second/focus none
}

# The release of a sound that has been stopped goes along with its node.
check_release() {
    order hold_note
    wait_until '/emitter/Organ-*/state' playing
    order let_go
    wait_until '/emitter/Organ-*/position' '0.5 0 0'
    wait_until '/emitter/Organ-*/state' stopping
}

# bounds MATERIAL: the least and greatest X and Z of the geometry made of that, 1 m above the ground.
bounds() {
    local names
    names=$(earfieldctl get '/geometry/*/material' | awk -F '[/ ]' -v made_of="$1" '$5 == made_of { printf " %s ", $3 }')
    earfieldctl send /tracer/outline 1 | awk -v names="$names" '
        function take(axis, value) {
            if (!(axis in low) || value < low[axis]) low[axis] = value
            if (!(axis in high) || value > high[axis]) high[axis] = value
        }
        index(names, " " $2 " ") { take("x", $3); take("x", $6); take("z", $5); take("z", $8) }
        END { if ("x" in low) printf "%.2f %.2f %.2f %.2f", low["x"], high["x"], low["z"], high["z"] }'
}

has_bounds() {
    [ "$(bounds "$1")" = "$2" ]
}

has_geometries() {
    [ "$(earfieldctl get '/geometry/*/enabled' | wc -l)" = "$1" ]
}

# The brick wall is 4 m by 0.2. The glass is scaled to 2 m by 1, and what is hidden or moves
# would be brick.
wait_for_house() {
    wait_for has_bounds brick '98.00 102.00 -2.10 -1.90'
    wait_for has_bounds glass '104.00 106.00 -0.50 0.50'
    wait_for has_bounds wood "$1"
    wait_for has_geometries 3
}

# has_triangles NODE COUNT
has_triangles() {
    [ "$(earfieldctl dump | awk "/$1.*triangles/"' { count += (NF - 2) / 9 } END { print count }')" = "$2" ]
}

has_lost() {
    ! earfieldctl get '/geometry/*/enabled' | grep -qF "$1"
}

hill_was_removed_last() {
    grep Hill "$scratch/level.score" | tail -n 1 | grep -q /remove
}

# check_refresh TRIANGLES: the old hill stands until all of the new one does, if the server has room
# for both. With HILL_SIDE=260 it has not.
check_refresh() {
    local old
    old=$(earfieldctl get '/geometry/*Hill*/enabled')
    order refresh_hill
    wait_for has_lost "$old"
    wait_for has_triangles Hill "$1"
    [ $((2 * $1)) -gt 262144 ] || wait_for hill_was_removed_last
}

is_like_twin() {
    [ "$(bounds tile)" ] && has_bounds wood "$(bounds tile)"
}

# The game is running, and `start_game` starts it again.
check_geometry() {
    local shut='100.00 101.00 4.95 5.05' open='99.95 100.05 4.00 5.00' side=${HILL_SIDE:-50}
    order build_house
    wait_for_house "$shut"
    order 'turn_door 0 90 0'
    wait_for has_bounds wood "$open"

    stop_daemon
    start_daemon "$scratch/scene.ini" --record "$scratch/level.score"
    wait_for_house "$open"
    earfieldctl send /server/reset
    wait_for_house "$open"

    # The engine places the twin's corners, and the server the door's.
    order 'turn_door 20 40 30' copy_door
    wait_for is_like_twin

    order "raise_hill $side"
    wait_for has_triangles Hill $((2 * side * side))
    check_refresh $((2 * side * side))

    # What a game leaves when it is killed goes at its next run, and a misspelt material harms nothing.
    end_client
    start_game
    order build_house
    wait_for_house "$shut"
    order pull_down
    wait_for has_geometries 0
    order 'raise_hill 2 rokc'
    wait_for has_printed 'Hill-[0-9]*/material: unknown material'
    wait_for has_triangles Hill 8
    order quit
    wait_for has_geometries 0
    end_client
}
