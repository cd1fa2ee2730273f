#!/usr/bin/env bash
# The core of the Godot add-on, under Godot 3.

# shellcheck source=tests/clients/scenario.sh
. tests/clients/scenario.sh

start_server
run_scenario godot

# Godot 4 does not run here, so at least what its files point to must be there.
while read -r path; do
    [ -e "clients/godot/$path" ] || fail "the Godot project names $path, which is missing"
done < <(grep -rhoP 'res://\K[^"]+' clients/godot)
