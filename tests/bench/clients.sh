#!/usr/bin/env bash
# What each client costs a game that moves 1,000 emitters in every frame, against a real server.
# With arguments, which name the benchmarks wanted, it runs only if "clients" is one.

[ $# = 0 ] || [[ " $* " == *" clients "* ]] || exit 0
BUILD=${BUILD:-build}
make --silent --no-print-directory BUILD="$BUILD" "$BUILD"/clients/{driver,godot}

# shellcheck source=tests/clients/lib.sh
. tests/clients/lib.sh

EMITTERS=1000 FRAMES=120

has_costs() {
    (($(grep -c '^cost' "$scratch/client.log") >= FRAMES))
}

report() {
    wait_for has_costs
    end_client
    awk '/^cost/ { print $2 }' "$scratch/client.log" | sort -n | awk -v name="$1" '
        { cost[NR] = $1 / 1000 }
        END { printf "| %-7s | %7.3f | %7.3f |\n", name, cost[int(NR / 2)], cost[int(NR * 0.9)] }'
    earfieldctl send /server/reset
}

start_server
printf '\n%s\n' '### Clients' "$EMITTERS moving emitters, in ms a frame."
echo
printf '%s\n' '| client  |  median | 9 in 10 |' '|---------|--------:|--------:|'
for client in c csharp luajit lua5.4 python godot; do
    start_driver $client 100
    order "crowd $EMITTERS"
    wait_until /status/emitters $EMITTERS
    sync_client
    order "time $FRAMES"
    report $client
done

seq -f '0 /emitter/%g/spawn hum loop 1' 0 $((EMITTERS - 1)) >"$scratch/crowd.score"
earfieldctl play "$scratch/crowd.score"
sed "s/PORT/$port/; s/EMITTERS/$EMITTERS/" tests/clients/crowd.pd >"$scratch/crowd.pd"
start_pd "$scratch/crowd.pd" 'run 1'
report pd
