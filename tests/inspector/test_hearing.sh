#!/usr/bin/env bash
# The demo on a machine with no JACK and no sound card, heard in the page whose address it prints.
# shellcheck source=tests/inspector/lib.sh
. "$(dirname "$0")/lib.sh"

mkdir "$scratch/config" "$scratch/build" "$scratch/bin"
cp config/demo.sh "$scratch/config"
ln -s "$BUILD"/earfield{,ctl} "$scratch/build"
# Whatever this machine has, the demo finds none of it.
for program in jackd pw-jack; do ln -s /bin/false "$scratch/bin/$program"; done
sox -n -r 48000 -e float "$scratch/config/tone.wav" synth 1 sine 1000 vol 0.25
cat >"$scratch/config/demo.ini" <<'SCENE'
[emitter tone]
sound = tone
loop = yes
position = -1 0 0
[listener behind]
rotation = 180
[output behind]
SCENE
printf '# at 0: A tone.\n600 /server/sync end\n' >"$scratch/config/demo.score"

claim_jack
PATH=$scratch/bin:$PATH BUILD=$scratch/build DEMO_PORT=0 DEMO_WEB=127.0.0.1:0 \
    "$scratch/config/demo.sh" >"$scratch/said" &
helper_pids=$!
wait_for grep -q 'A tone' "$scratch/said"
url=$(sed -n 's/^Open \(http:[^ ]*\) to press Listen.*/\1/p' "$scratch/said")
EARFIELD_TO=$(sed -n 's/.* --to \([^ ]*\) status$/\1/p' "$scratch/said") \
    node "$here/hearing.js" "$url" "$scratch/config/demo.ini"
