# shellcheck shell=sh
# What the recipes share. EARFIELD_TO names the server, as it does for earfieldctl.
set -eu

server=${EARFIELD_TO:-127.0.0.1:7733}

# osc ADDRESS [TYPES VALUE...]. oscsend hears no replies: `earfieldctl watch /error` shows them.
osc() {
    oscsend "${server%:*}" "${server##*:}" "$@"
}
