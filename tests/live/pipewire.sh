# shellcheck shell=bash
# A private PipeWire with silent sinks. Source it after lib.sh.
# shellcheck disable=SC2154 # lib.sh sets $scratch

# sink NAME PRIORITY POSITION...
sink() {
    echo "{ factory = adapter args = { factory.name = support.null-audio-sink node.name = $1
        media.class = Audio/Sink priority.session = $2 audio.position = [ ${*:3} ]
        adapter.auto-port-config = { mode = dsp position = preserve } } }"
}

# start_pipewire SINK...
start_pipewire() {
    cat >"$scratch/pipewire.conf" <<EOF
context.properties = { core.daemon = true core.name = pipewire-0 support.dbus = false }
context.spa-libs = { audio.convert.* = audioconvert/libspa-audioconvert support.* = support/libspa-support }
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
