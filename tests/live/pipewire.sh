# shellcheck shell=bash
# A private PipeWire. Source it after lib.sh. Its sinks are ALSA's null device, since PipeWire 1.4
# does not count a silent sink of its own as a sound card.
# shellcheck disable=SC2154 # lib.sh sets $scratch

# sink NAME PRIORITY POSITION...
sink() {
    echo "{ factory = adapter args = { factory.name = api.alsa.pcm.sink api.alsa.path = \"null\" node.name = $1
        media.class = Audio/Sink priority.session = $2 audio.channels = $(($# - 2)) audio.position = [ ${*:3} ]
        audio.rate = 48000 priority.driver = 0
        node.param.PortConfig = { direction = Input mode = dsp format = { mediaType = audio
            mediaSubtype = raw format = F32P rate = 48000 channels = $(($# - 2)) position = [ ${*:3} ] } } } }"
}

# start_pipewire SINK...
start_pipewire() {
    cat >"$scratch/pipewire.conf" <<EOF
context.properties = { core.daemon = true core.name = pipewire-0 support.dbus = false }
context.spa-libs = { api.alsa.* = alsa/libspa-alsa audio.convert.* = audioconvert/libspa-audioconvert support.* = support/libspa-support }
context.modules = [
$(printf '{ name = libpipewire-module-%s }\n' protocol-native metadata spa-node-factory client-node access adapter link-factory)
]
context.objects = [
{ factory = spa-node-factory args = { factory.name = support.node.driver node.name = driver priority.driver = 1 } }
{ factory = metadata args = { metadata.name = default } }
$*
]
EOF
    export XDG_RUNTIME_DIR=$scratch PIPEWIRE_RUNTIME_DIR=$scratch
    pipewire -c "$scratch/pipewire.conf" >"$scratch/pipewire.log" 2>&1 &
    helper_pids+=" $!"
    unset JACK_DEFAULT_SERVER
}
