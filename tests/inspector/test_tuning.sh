#!/usr/bin/env bash
# Tuning a scene in the inspector, with a mouse and a keyboard.
# shellcheck source=tests/inspector/studio.sh
. "$(dirname "$0")/studio.sh"

write_studio
start_daemon "$scene"
start_web "$scene"
node "$here/tuning.js" "$url" "$scene" "$daemon_pid"
