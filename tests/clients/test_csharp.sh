#!/usr/bin/env bash
# The C# core of the Unity package, under Mono.

# shellcheck source=tests/clients/scenario.sh
. tests/clients/scenario.sh

start_server
run_scenario csharp
