#!/usr/bin/env bash
# The shell recipes.

# shellcheck source=tests/clients/lib.sh
. tests/clients/lib.sh

start_server
recipes=clients/shell

$recipes/play.sh 'é a' 1 2 3
wait_for plays_at '"é a"' '1 2 3'
$recipes/play.sh bell
wait_until /status/emitters 2
earfieldctl send /server/reset

$recipes/fly-by.sh hum 0.1
wait_until /status/emitters 0
start_client $recipes/fly-by.sh hum 1000
wait_for plays_at hum '-[0-9.]+ 0 -2'
end_client
wait_until /status/emitters 0

earfieldctl send /emitter/calm/spawn hum loop 1 tags calm
$recipes/crossfade.sh calm storm wind 0.1
wait_until /emitter/calm/state stopped
wait_until /emitter/storm/level 1

printf '0.2\n0.75\n' | $recipes/feed.sh rain 0.01
wait_until /param/rain 0.75
expect_equal 'the count of refusals' "$(earfieldctl get /status/errors)" 0
