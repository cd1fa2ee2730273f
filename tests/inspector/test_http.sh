#!/usr/bin/env bash
# earfieldctl web without a browser: whom it refuses, and OSCQuery.
# shellcheck source=tests/inspector/lib.sh
. "$(dirname "$0")/lib.sh"

# get PATH [CURL_OPTION...]
get() {
    curl -s --noproxy '*' "${@:2}" "$url$1"
}

# expect_status STATUS PATH [CURL_OPTION...]
expect_status() {
    expect_equal "the status of ${*:2}" "$(get "${@:2}" -o /dev/null -w '%{http_code}')" "$1"
}

# expect_post STATUS BODY [CURL_OPTION...]
expect_post() {
    expect_status "$1" /inspector/exchange -H 'Content-Type: application/json' -d "${@:2}"
}

# expect_json PATH FILTER JSON
expect_json() {
    # jq 1.7 keeps a number as it was written, such as 3.0, until it is reckoned with.
    expect_equal "$2 of $1" "$(get "$1" | jq -c "walk(if type == \"number\" then . + 0 else . end) | $2")" "$3"
}

start_scene
start_web

rain='[["/param/rain", 3]]'
expect_status 403 / -H 'Host: elsewhere.example'
expect_status 403 / -H 'Host: 127.0.0.1.elsewhere.example'
expect_status 403 / -H 'Host:' --http1.0
expect_status 403 /inspector/feed -H 'Sec-Fetch-Site: cross-site'
expect_post 403 "$rain" -H 'Host: elsewhere.example' -H 'Origin: http://elsewhere.example'
expect_post 403 "$rain" -H 'Origin: http://elsewhere.example'
expect_post 403 "$rain" -H 'Origin: http://127.0.0.1:1'
expect_post 403 "$rain" -H 'Origin: null'
expect_status 415 /inspector/exchange -d "$rain"
expect_status 405 /inspector/exchange
expect_status 405 /inspector/save
expect_status 415 /inspector/save -d '[]'
expect_status 403 /inspector/save -H 'Content-Type: application/json' -H 'Origin: null' -d '[]'
expect_status 409 /inspector/save -H 'Content-Type: application/json' -d '[]' # it has no scene
expect_contains "the answer to PUT" "$(get /listener -i -X PUT)" "Allow: GET, HEAD"
expect_status 200 /listener --head
expect_status 200 /inspector/feed --head
for body in '{' '{}' '[[]]' '[[7]]' '["rain"]' '[["/param/rain", 3], ["/play", {}]]'; do
    expect_post 400 "$body"
done
head -c 2000000 /dev/zero | tr '\0' x | expect_post 413 @-
expect_equal "rain after the refusals" "$(earfieldctl get /param/rain)" 0
expect_post 200 "$rain" -H "Origin: $url"
expect_equal "rain" "$(earfieldctl get /param/rain)" 3
expect_status 200 / -H 'Host: localhost:8000'
expect_contains "the page's headers" "$(get '/?HTML' -i)" "Policy: default-src 'none'"
expect_status 404 /inspector/../web.c --path-as-is

node "$here/oscquery.js" "$url" "$port"
expect_json '/param/rain?VALUE' . '{"VALUE":[3]}'
expect_json '/Emitter/TORCH/position?VALUE' . '{"VALUE":[-4,0,0]}'
expect_json /bus/master/lowpass '[.UNIT, .CLIPMODE]' '[["time.hz"],["both"]]'
expect_json /emitter/torch/cone '[.RANGE[].MAX]' '[360,360,1]'
expect_json /at '[.TYPE, .RANGE[1], .CLIPMODE[1]]' '["fs",{},"none"]'
expect_json '/ambience/cave/box?VALUE' . '{}'
expect_status 204 '/emitter/torch/stop?VALUE'
expect_status 400 '/param/rain?COLOUR'
for path in /nothing /emitter/tor /tag/unheard_of /emitter/torch/nothing /server/allow; do
    expect_status 404 "$path"
done
expect_json /tag .CONTENTS '{}' # asking has not made the tag

# Chataigne takes a node with CONTENTS for a folder, and makes a control of any other that has a TYPE.
controls='.. | objects | select(.FULL_PATH and (has("CONTENTS") | not))'
expect_json / "[$controls | select(.TYPE | not) | .FULL_PATH]" '[]'
expect_json /param/rain "[$controls | select(.FULL_PATH == \"/param/rain/value\") | .TYPE, .VALUE, .RANGE]" \
    '["f",[3],[{"MIN":0,"MAX":10}]]'
expect_json /cue/storm "[$controls | select(.TYPE == \"I\") | .FULL_PATH]" '["/cue/storm/fire","/cue/storm/stop"]'
for verb in /emitter/torch/{play,stop,kill} /server/{reload,panic} /clock/start; do
    expect_json "$verb" '[.TYPE, .RANGE]' '["I",null]'
done
osc /param/rain/value f 4.5
wait_for answers /param/rain 4.5
expect_equal 'the answer at the fader' "$(earfieldctl send /param/rain/value)" '/param/rain/value 4.5'
osc /cue/storm/fire I
wait_for answers /param/rain 7
earfieldctl send /param/wind/value 0.5
expect_json /param/wind/value '[.RANGE, .CLIPMODE]' '[[{"MIN":0,"MAX":1}],null]'
earfieldctl send /param/wind 30
expect_json /param/wind/value .RANGE '[{"MIN":0,"MAX":30}]'
earfieldctl send /param/floor/choices wood stone sand
expect_json /param/floor/value .RANGE '[{"MIN":0,"MAX":2}]'

# The main listener and output have both spellings, beside the named ones.
printf '%s\n' '[listener guest]' 'position = 1 2 3' '[output guest]' 'layout = quad' >>"$scene"
earfieldctl send /server/reload
earfieldctl send /listener/position 4 5 6
expect_json /listener '.CONTENTS | [., .main.CONTENTS, .guest.CONTENTS] | map(.position | .FULL_PATH, .VALUE)' \
    '["/listener/position",[4,5,6],"/listener/main/position",[4,5,6],"/listener/guest/position",[1,2,3]]'
expect_json '/listener/position?VALUE' . '{"VALUE":[4,5,6]}'
expect_json '/listener/guest/position?VALUE' . '{"VALUE":[1,2,3]}'
expect_json /listener/guest/focus '[.TYPE, .VALUE]' '["fff",null]'
expect_json /output '.CONTENTS | [., .main.CONTENTS, .guest.CONTENTS] | map(.layout.VALUE[0])' \
    '["stereo","stereo","quad"]'
expect_json /speaker '.CONTENTS | map_values(.CONTENTS.output.VALUE[0]) | [.left, .["guest.left"]]' '["main","guest"]'
earfieldctl send /listener/position 0 0 0
expect_equal "the server's errors" "$(earfieldctl get /status/errors)" 0

# metric NAME: its value. Each must have been described, and be there once.
metric() {
    get /metrics | awk -v name="earfield_$1" '$2 == "TYPE" && $3 == name { type = $4 }
        $1 == name { print type, $2 }'
}
osc /play s nothing
wait_for answers /status/errors 1
expect_contains "the metrics' type" "$(get /metrics -i)" 'text/plain; version=0.0.4'
expect_equal "the metric of refusals" "$(metric errors_total)" 'counter 1'
expect_equal "the metric of the rate" "$(metric rate_hertz)" 'gauge 48000'
expect_equal "the metric of health" "$(metric up) $(metric healthy)" 'gauge 1 gauge 1'
jack_disconnect earfield:out_1 system:playback_1
is_unhealthy() { [ "$(metric healthy)" = 'gauge 0' ]; }
wait_for is_unhealthy
expect_contains "the metrics" "$(get /metrics)" \
    'earfield_fault{text="earfield:out_1 is not connected to system:playback_1"} 1'

for i in $(seq 400); do echo "0 /emitter/crowd$i/spawn hum $i 0 0 loop 1"; done >"$scratch/crowd"
earfieldctl play "$scratch/crowd"
expect_json /emitter '.CONTENTS | [length, .crowd400.CONTENTS]' '[403,{}]'
expect_json /emitter/crowd400 .CONTENTS.position.VALUE '[400,0,0]'

flood_is_sampled() {
    earfieldctl play "$scratch/crowd" && grep -q '"isSampled":true' "$scratch/feed"
}
get /inspector/feed -N >"$scratch/feed" &
feed_pid=$!
wait_for flood_is_sampled

# OSC_IP is an address, however the server was named.
earfieldctl --to "localhost:$port" web --listen 127.0.0.1:0 >"$scratch/named.log" &
named_pid=$!
wait_for grep -q http: "$scratch/named.log"
info=$(url=$(grep -o 'http://[^/]*' "$scratch/named.log") get '/?HOST_INFO' || :)
kill "$named_pid"
expect_equal "OSC_IP" "$(jq -r .OSC_IP <<<"$info")" 127.0.0.1

refusal=$(earfieldctl web --listen "${url#http://}" 2>&1) && fail "two listen on one port"
expect_contains "the refusal" "$refusal" "already in use"
stop_daemon
wait "$feed_pid" || fail "the feed did not end with the server"
expect_status 502 /listener
expect_equal "the metrics of no server" "$(metric up) $(metric healthy)" 'gauge 0 gauge 0'
stop_web
