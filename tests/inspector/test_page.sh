#!/usr/bin/env bash
# The inspector in a browser. One page stays open while the server comes back in each engine's
# axes: page.js asks for that by printing their name.
# shellcheck source=tests/inspector/lib.sh
. "$(dirname "$0")/lib.sh"

start_scene
start_web
exec {requests}< <(node "$here/page.js" "$url" "$scene")
page_pid=$!
while read -r -u "$requests" axes; do
    stop_daemon
    write_scene "$axes"
    start_daemon_again
done
wait "$page_pid" || fail "page.js failed"
stop_web
