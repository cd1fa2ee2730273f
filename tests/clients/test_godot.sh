#!/usr/bin/env bash
# The Godot add-on in Godot 4: enabled in the editor, its nodes in a game, its core, and its example.

# shellcheck source=tests/clients/scenario.sh
. tests/clients/scenario.sh
# shellcheck source=tests/clients/nodes.sh
. tests/clients/nodes.sh

start_server "${node_scene[@]}"
make_godot_game
expect_equal 'Project Settings' "$(sed -n 's/^setting //p' "$scratch/client.log" | xargs)" \
    'earfield/host 127.0.0.1 earfield/port 7733 earfield/lease 5.0 earfield/reset_server false'
! has_printed 'SCRIPT ERROR' || fail 'the editor found fault with a script'

start_game() {
    start_client "${godot[@]}" --path "$scratch/godot" game.tscn -- "$scratch/orders"
}

start_game
wait_until_near /listener/pose 1 2 3 -1 0 0 0 1 0
wait_until '/emitter/Fire-*/gain' 0.5
wait_until '/emitter/Fire-*/cone' '90 180 0.5'
wait_until '/emitter/Fire-*/random_pitch' '-1 1'
wait_until '/emitter/Fire-*/random_db' '-2 0'
expect_contains 'the tags' "$(earfieldctl get '/emitter/Fire-*/tags')" 'warm bright'
wait_until_near '/ambience/Cave-*/box' 10 0 0 2 3 4 -30
wait_until_near '/ambience/Pond-*/sphere' 10 0 0 8
wait_for has_printed '^marker tick sung'
wait_for has_printed '^ended tick finished'

order 'pause yes'
wait_until '/emitter/Fire-*/state' paused
wait_until '/ambience/Cave-*/state' paused
wait_until '/emitter/Menu-*/state' playing
order 'pause no'
wait_until '/emitter/Fire-*/state' playing
wait_until '/emitter/Radio-*/state' paused

# The same emitter moves, and the one that had finished does not start again.
fire=$(earfieldctl get '/emitter/Fire-*/state' | cut -d / -f 3)
order load_cart
wait_until_near "/emitter/$fire/position" '10 + 8 * sqrt(3) / 2' 0 -4
sync_game
reads '/emitter/Fire-*/state' playing || fail 'a new parent started the fire anew'

order light_torch
wait_until '/emitter/Torch-*/position' '6 7 8'
wait_until '/emitter/Torch-*/loop' 1
wait_until /status/emitters 6
order put_away
wait_until /status/emitters 4
check_second_listener
check_quitting
expect_equal "the tick's ends" "$(grep -c '^ended tick' "$scratch/client.log")" 1

is_heard() {
    earfieldctl get /status/loudest | grep -qw "$1"
}

is_silent() {
    ! is_heard "$1"
}

# A reset that the add-on sends undoes what the last run left, and spares this one's first sounds.
earfieldctl send /bus/world/mute 1
printf '[earfield]\nreset_server=true\n' >"$scratch/godot/override.cfg"
start_game
wait_until '/emitter/Fire-*/state' playing
wait_until /bus/world/mute 0
rm "$scratch/godot/override.cfg"

wait_for has_printed '^ended tick finished'
order 'say verse' 'say chorus'
wait_for has_printed '^marker tick all in'
expect_equal 'the verses' "$(grep -c '^marker tick sung' "$scratch/client.log")" 2
order 'remove Tick'

# A one-shot with a place pauses with the tree, and so does the release of a node that has gone.
check_release
order ring 'remove Organ'
wait_for is_heard bell
order 'pause yes'
wait_for is_silent bell
wait_until '/emitter/Organ-*/state' paused
is_heard rain || fail 'a one-shot with no place has paused'
order 'pause no'
wait_for is_heard bell
wait_for is_heard organ
earfieldctl send /tag/placed/kill
wait_for is_silent bell

# Rooms come and go with no refresh, and a bullet is no wall.
order dig_dungeon
sync_game
order shoot 'add_room A 10'
wait_for has_bounds concrete '9.00 11.00 -1.00 1.00'
order 'add_room B 20'
wait_for has_bounds concrete '9.00 21.00 -1.00 1.00'
order 'remove Dungeon/A'
wait_for has_bounds concrete '19.00 21.00 -1.00 1.00'

# Nor does a room need one when it is moved, resized, hidden or scaled.
order 'change Dungeon/B position:x 30'
wait_for has_bounds concrete '29.00 31.00 -1.00 1.00'
order 'change Dungeon/B/Wall mesh:size:z 6'
wait_for has_bounds concrete '29.00 31.00 -3.00 3.00'
order 'change Dungeon/B visible false'
wait_for has_geometries 0
order 'change Dungeon/B visible true' 'change Dungeon scale:x 2'
wait_for has_bounds concrete '58.00 62.00 -3.00 3.00'
order 'change Dungeon visible false'
wait_until '/geometry/*/enabled' 0
order 'change Dungeon/Sound blocks_when_hidden true'
wait_until '/geometry/*/enabled' 1
order 'remove Dungeon/B' 'change Dungeon scale:x 1' add_pillar
wait_for has_bounds concrete '-0.50 0.50 -0.50 0.50'
order 'change Dungeon/Pillar/Stone size:x 4'
wait_for has_bounds concrete '-2.00 2.00 -0.50 0.50'
order 'remove Dungeon/Pillar'
wait_for has_geometries 0

# A cell that is set in a large grid map replaces one block of it. A cube has 12 triangles.
order 'lay_floor 32'
wait_for has_triangles Dungeon $((32 * 32 * 12))
earfieldctl get '/geometry/*/enabled' >"$scratch/blocks"
order 'set_cell 3 4 0'
wait_for has_bounds concrete '6.50 7.50 8.50 9.50'
wait_for has_triangles Dungeon $((32 * 32 * 12 + 12))
expect_equal 'the blocks that stay' "$(earfieldctl get '/geometry/*/enabled' | grep -cFf "$scratch/blocks")" \
    $(($(wc -l <"$scratch/blocks") - 1))
[ "$(wc -l <"$scratch/blocks")" -gt 1 ] || fail 'the grid map is one block'
order 'set_cell 3 4 -1'
wait_for has_bounds concrete ''
order 'remove Dungeon'
wait_for has_geometries 0

# The ears are those of the current camera, whichever came last.
order 'add_camera Near 40' 'add_camera Far 50'
wait_until /listener/position '40 0 0'
order 'call_on Far make_current'
wait_until /listener/position '50 0 0'
order 'remove Far' 'remove Near'
wait_until /listener/position '1 2 3'
! has_printed 'ERROR\|WARNING' || fail 'Godot complained'

check_geometry

earfieldctl send /server/reset
run_scenario godot

# The example's own project, with the list of classes that its first opening would make.
cp -r clients/godot "$scratch/example"
cp -r "$scratch/godot/.godot" "$scratch/example"
printf '[earfield]\nport=%s\n' "$port" >"$scratch/example/override.cfg"
start_client "${godot[@]}" --path "$scratch/example"
wait_until '/ambience/Wind-*/level' 1
wait_until_near '/emitter/Fire-*/level' 1/2
wait_for plays_at fire '-1\.[0-9]+ 0 [^ ]+'
! has_printed 'ERROR\|WARNING' || fail 'Godot complained of the example'
