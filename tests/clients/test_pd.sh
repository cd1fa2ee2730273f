#!/usr/bin/env bash
# The Pd abstractions, and their help patches.

# shellcheck source=tests/clients/lib.sh
. tests/clients/lib.sh

start_server
sed "s/PORT/$port/" tests/clients/driver.pd >"$scratch/driver.pd"
start_pd "$scratch/driver.pd" 'listener position 1 0 0; rain 0.25; rain bang;
    torch-keys loop 1 gain 0.5; torch 9 9 9; torch 1; torch 5 0 0; torch pitch 3; torch param/rpm 800;
    raw /server/subscribe /event/marker; raw /emitter/band/queue bar; raw /emitter/band/next verse;
    raw /bus/world/gain; raw /play humm; poll 1'
wait_until /emitter/7/level 0.125
wait_until /emitter/7/loop 1
wait_until /emitter/7/pitch 3
wait_until /emitter/7/param/rpm 800
wait_for has_printed '^reply: event marker band sung'
wait_for has_printed '^reply: param rain 0.25'
wait_for has_printed '^reply: bus world gain 1'
wait_for has_printed '^refusal: .*/play .*did.*you.*mean.*"hum"'
expect_equal 'the count of refusals' "$(grep -c ^refusal "$scratch/client.log")" 1

stop_daemon
run_daemon
wait_until /param/alive 1
wait_until /emitter/7/level 0.1 # its gain over 5 m, as the listener is back at 0
expect_equal "the boot ids among the replies" "$(grep -c boot_id "$scratch/client.log")" 0
end_client

start_pd "$scratch/driver.pd" 'torch-keys loop 1; torch bang; torch 0'
wait_until /emitter/7/state stopped
end_client

# The help patches send nothing until they are clicked.
for patch in clients/pd/*-help.pd; do
    start_pd "$patch" 'pd quit'
    wait "$client_pid" || fail "Pd exited with status $? on $patch"
    expect_equal "what Pd says of $patch" "$(cat "$scratch/client.log")" ''
done
