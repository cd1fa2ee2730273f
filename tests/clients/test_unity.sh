#!/usr/bin/env bash
# The Unity package: its files, and its components and sample under a stand-in for the engine.

# shellcheck source=tests/clients/scenario.sh
. tests/clients/scenario.sh
# shellcheck source=tests/clients/nodes.sh
. tests/clients/nodes.sh

# From a git URL, Unity ignores whatever has no .meta file. It never looks in a folder that ends in ~.
expect_equal 'the .meta files' "$(find clients/unity -name '*.meta' | sort)" \
    "$(find clients/unity -mindepth 1 -name '*~' -prune -o ! -name '*.meta' -printf '%p.meta\n' | sort)"
expect_equal 'the count of different GUIDs' \
    "$(grep -rhE --include='*.meta' '^guid: [0-9a-f]{32}$' clients/unity | sort -u | wc -l)" \
    "$(find clients/unity -name '*.meta' | wc -l)"

mcs -warn:4 -warnaserror -r:System.Numerics -out:"$scratch/game.exe" -recurse:'clients/unity/*.cs' \
    tests/clients/unity/Game.cs tests/clients/unity/engine/*.cs
launch() {
    start_client mono "$scratch/game.exe" "$scratch/orders"
}

start_game() {
    launch
    order "level $port"
}

start_server '[world]' 'axes = unity' "${node_scene[@]}"

start_game
wait_until_near /listener/pose 1 2 3 1 0 0 0 1 0
wait_until '/emitter/Fire-*/position' '4 0 0'
wait_until '/emitter/Fire-*/cone' '90 180 0.5'
wait_until_near '/ambience/Cave-*/box' 10 0 0 2 3 4 30
wait_until_near '/ambience/Pond-*/sphere' 10 0 0 8
wait_for has_printed '^marker singer sung'
check_second_listener
# The level goes, though the Connection was under its root, and the next scene is heard.
order sample
wait_until_near '/emitter/Orbit-*/level' 1/2
wait_until /status/emitters 1
check_quitting

start_game
check_release
check_geometry

earfieldctl send /bus/world/mute 1
launch
order "silent_scene 127.0.0.1 $port"
order own_server sample
wait_until_near '/emitter/Orbit-*/level' 1/2
order 'silent_scene 127.0.0.1 1'
expect_contains 'the console' "$(cat "$scratch/client.log")" "too late, since the game already uses 127.0.0.1:$port"
end_client

# The resolver refuses a name with an empty part without asking anyone.
launch
order "silent_scene no..host $port"
order sample
for token in 1 2 3; do
    order "sync $token"
done
expect_equal 'the console' "$(cut -d : -f 1,2 "$scratch/client.log")" 'WARNING earfield: no..host'
