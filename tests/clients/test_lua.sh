#!/usr/bin/env bash
# The Lua client, and its examples.

# shellcheck source=tests/clients/scenario.sh
. tests/clients/scenario.sh

start_server
run_scenario luajit

# The other versions differ in how they write and read numbers.
for lua in lua5.1 lua5.4; do
    start_driver $lua 100
    check_spawning
    check_quitting
    earfieldctl send /server/reset
done

check_example crowd lua5.4 tests/clients/brakeza_host.lua "$port" clients/lua/examples/brakeza/tavern.lua
wait_until '/emitter/tavern-*/level' 0.5

# LÖVE itself, without a window: the two modules that need one give fixed answers.
cp -r clients/lua "$scratch/lua"
cp tests/clients/love_conf.lua "$scratch/lua/examples/love/conf.lua"
LUA_PATH='' check_example fire love "$scratch/lua/examples/love" "$port"
wait_until '/emitter/fire-*/position' '2 0 -1'
