#!/usr/bin/env bash
# Each speaker finds its own port: by its name under a real PipeWire, and in ALSA's order on jackd.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/pipewire.sh

# The other end of each output, in order, as in "a:1,a:2 - b:1".
list_links() {
    jack_lsp -c earfield:out_ | awk '
        /^earfield/ { sub(/.*_/, ""); out = $0 + 0; if (out > last) last = out; next }
        { sub(/playback_/, ""); links[out] = links[out] (links[out] ? "," : "") $1 }
        END { for (i = 1; i <= last; i++) printf "%s%s", (i > 1 ? " " : ""), (links[i] ? links[i] : "-") }'
}
has_links() { [ "$(list_links)" = "$1" ]; }

# expect_links LINKS LINE...: those lines follow [output].
expect_links() {
    write_scene '[output]' "${@:2}"
    launch_daemon "$scene"
    (wait_for has_links "$1") || fail "with ${*:2}, the links are $(list_links)"
    stop_daemon
}

claim_jack
jackd -n "$JACK_DEFAULT_SERVER" --no-realtime "${jack_mode[@]}" -d dummy -P 6 >"$scratch/jackd.log" 2>&1 &
jack_pid=$!
wait_for jack_lsp
expect_links "$(echo system:{1,2,3,4,5,6})" 'layout = 5.1'
jack_alias system:playback_1 alsa_pcm:hw:0:in1
expect_links "$(echo system:{1,2,5,6,3,4})" 'layout = 5.1'
expect_links "$(echo system:{1,2,3,4,5,6})" 'layout = 5.1' "connect = $(echo system:playback_{1,2,3,4,5,6})"
kill "$jack_pid"
wait "$jack_pid" || :
jack_pid=

start_pipewire "$(sink desk 4 FL FR)" "$(sink cinema 3 FL FR RL RR FC LFE)" \
    "$(sink wide 2 FL FR FC LFE RL RR SL SR)" "$(sink phone 1 MONO)"
LD_LIBRARY_PATH=$(pw-jack printenv LD_LIBRARY_PATH)
export LD_LIBRARY_PATH
has_sinks() { jack_lsp | grep phone:; }
wait_for has_sinks

expect_links "$(echo cinema:{FL,FR,FC,LFE,RL,RR})" 'layout = 5.1' 'connect = cinema'
expect_links "$(echo cinema:{FL,FR,FC,LFE,RL,RR}) - -" 'layout = 7.1' 'connect = cinema'
expect_links "$(echo wide:{FL,FR,FC,LFE,SL,SR})" 'layout = 5.1' 'connect = wide'
expect_links "$(echo wide:{FL,FR,RL,RR})" 'layout = quad' 'connect = wide'
expect_links "$(echo cinema:{FL,FR,LFE})" 'connect = cinema' '[speaker sub]' 'subwoofer = yes'
expect_links 'phone:MONO phone:MONO' 'connect = phone'
expect_links 'desk:FL desk:FR - - - -' 'layout = 5.1'
expect_links 'desk:FR desk:FL' 'connect = system:playback_2 system:playback_1'

write_scene '[speaker sub]' 'subwoofer = yes'
launch_daemon "$scene"
wait_for answers /speaker/right/connected 1
expect_equal "whether a subwoofer is connected to a stereo card" "$(earfieldctl get /speaker/sub/connected)" 0
stop_daemon
