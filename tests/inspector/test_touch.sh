#!/usr/bin/env bash
# The inspector on a tablet, with an audition that is measured through JACK.
# shellcheck source=tests/inspector/studio.sh
. "$(dirname "$0")/studio.sh"

write_studio
start_jack 48000 1024
start_daemon "$scene"
start_web
node "$here/touch.js" "$url" "$scratch"
