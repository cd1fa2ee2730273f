#!/usr/bin/env bash
# The Python client, as pip installs it.

# shellcheck source=tests/clients/scenario.sh
. tests/clients/scenario.sh

cp -r clients/python "$scratch/source"
/usr/bin/python3 -m pip install --quiet --no-index --no-deps --no-build-isolation --no-compile \
    --target "$scratch/site" "$scratch/source"
[ -e "$scratch/site/earfield/py.typed" ] || fail 'the package does not say that it is typed'
export PYTHONPATH=$scratch/site

start_server
run_scenario python
check_example fire /usr/bin/python3 clients/python/examples/orbit.py "$port"

answer=$(/usr/bin/python3 - "$port" <<'END'
import sys, earfield
with earfield.Client(port=int(sys.argv[1])) as audio:
    hum = audio.emitter("hum", loop=True, position=(1, 2, 3))
    print(audio.get(hum.prefix + "position", timeout=30))
    try:
        audio.get("/bus/wrld/gain", timeout=30)
    except earfield.Refused as refusal:
        print(refusal)
END
)
expect_equal 'the answers' "$answer" $'(1.0, 2.0, 3.0)\nunknown bus "wrld"; did you mean "world"?'

socket=$(/usr/bin/python3 - "$port" <<'END'
import os, subprocess, sys, earfield
with earfield.Client(port=int(sys.argv[1])):
    for line in subprocess.check_output(["ss", "-Huanp"], text=True).splitlines():
        if f"pid={os.getpid()}," in line:
            print(line.split()[3].split(":")[0], line.split()[4])
END
)
expect_equal 'where the client listens, and to whom' "$socket" "127.0.0.1 127.0.0.1:$port"
