#!/bin/sh
# BUILD=build run.sh [NAME...]
# Runs the benchmarks. A name is a workload or a table; docs/speed.md lists them.
set -eu

here=$(dirname "$0")
peer=$(realpath "$BUILD")/openal

if [ ! -e "$peer/lib/libopenal.so.1" ] && command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$peer" -c conda-forge 'openal-soft=1.25' >&2 ||
        echo 'OpenAL Soft 1.25 could not be installed.' >&2
fi

origin="the system's package, which may be older and slower than 1.25"
preload=
if [ -e "$peer/lib/libopenal.so.1" ]; then
    origin=conda-forge
    export OPENAL_LIBRARY="$peer/lib/libopenal.so.1"
    # It needs a newer C++ library than the system's, which the mesh readers would load first.
    preload=$peer/lib/libstdc++.so.6
fi

echo "- Processor: $(lscpu | sed -n 's/^Model name: *//p' | head -n 1), $(nproc) cores"
echo "- OpenAL Soft comes from $origin"
LD_PRELOAD=$preload "$BUILD/bench" "$@"
"$here/clients.sh" "$@"
for table in control live; do
    case " $* " in
    '  ' | *" $table "*) "$here/$table.sh" ;;
    esac
done
