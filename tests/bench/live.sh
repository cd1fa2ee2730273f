#!/usr/bin/env bash
# The running daemon: messages a second, the delay to a sound, and many long streams.
. tests/live/lib.sh
. tests/live/recording.sh
. tests/live/crowd.sh
PATH=$BUILD/tests/bench/live:$PATH

row() { printf '| %s | %s |\n' "$@"; }
resident_mb() { awk '/^VmRSS/ { print int($2 / 1024) }' "/proc/$1/status"; }
# Of the control thread, which is the process's first.
control_ticks() { awk '{ print $14 + $15 }' "/proc/$daemon_pid/task/$daemon_pid/stat"; }
all_ticks() { awk '{ print $14 + $15 }' "/proc/$daemon_pid/stat"; }

mkdir "$scratch/short" "$scratch/long"
sox -V1 -r 48000 -n "$scratch/short/noise.wav" synth 4 noise vol 0.1
sox -V1 -r 48000 -n "$scratch/short/tick.wav" synth 0.002 square 1 vol 0.25
printf '\n### Live\n\n'
row live result
row --- ---
start_jack 48000 256
record "$scratch/unused.wav" 1 system:capture_1 >"$scratch/record.log" &
wait_for grep -q recording "$scratch/record.log"
libjack_mb=$(resident_mb $!)
wait $!
start_daemon "$scratch/short"
wait_for jack_lsp earfield:out_1

read -r median high worst < <(live delay "$port")
row "packet to first sample, period 5.33 ms" "median $median ms, 95% $high ms, worst $worst ms"

awk 'BEGIN { for (i = 0; i < 256; i++)
    print 0, "/emitter/e" i "/spawn noise 0 0 5 loop 1 offset random random_pitch -4 4" }' \
    >"$scratch/spawn.score"
earfieldctl play "$scratch/spawn.score"
for subscribers in 0 100; do
    live subscribe "$port" $subscribers
    ticks=$(control_ticks) lost=$(earfieldctl get /status/dropped)
    rate=$(live flood "$port" 256 120000 10)
    lost=$(($(earfieldctl get /status/dropped) - lost))
    row "positions for 10 s, a packet each, 256 voices, $subscribers subscribers" \
        "$rate a second, $lost lost, control thread $((($(control_ticks) - ticks) / 10))% of a core"
done
stop_daemon

# The voices are mixed, but only the ticks reach the left speaker.
make_impulse short/tick 64
start_daemon "$scratch/short"
sed 's/$/ speakers right/' "$scratch/spawn.score" >"$scratch/right.score"
earfieldctl send /bus/world/db -40
earfieldctl play "$scratch/right.score"
live flood "$port" 256 20000 8 >/dev/null &
row "100 timetags, under 20,000 positions a second" "$(ticks_on_time 100) land on their frame"
wait $!
stop_daemon

awk 'BEGIN { print "[output]\nlayout = binaural"
    for (i = 1; i < 16; i++) printf "[listener v%d]\n[output v%d]\nlayout = binaural\n", i, i
    for (i = 0; i < 20; i++)
        printf "[emitter e%d]\nsound = short/noise\nloop = yes\noffset = random\npitch = %g\nposition = %d 0 %d\n",
            i, i / 10 - 0.95, i % 5 * 4 - 8, int(i / 5) * 4 - 6 }' >"$scratch/visitors.ini"
awk 'BEGIN { for (t = 0; t < 1000; t++) for (i = 0; i < 16; i++)
    print t / 100, "/listener/" (i ? "v" i : "main") "/pose", 5 * cos(i + t / 400), 0,
        5 * sin(i + t / 400), sin(i + t / 100), 0, cos(i + t / 100), 0, 1, 0 }' >"$scratch/poses.score"
start_daemon "$scratch/visitors.ini"
ticks=$(all_ticks)
earfieldctl play "$scratch/poses.score"
row "16 visitors on headphones, 20 pitched sources, each pose 100 times a second" \
    "$(awk "BEGIN { print $(($(all_ticks) - ticks)) / 10 }")% of a core, $((
        $(resident_mb "$daemon_pid") - libjack_mb)) MB more than a bare JACK client"
stop_daemon

write_crowd "$scratch/crowd.ini"
start_daemon "$scratch/crowd.ini"
began=$EPOCHREALTIME
osc /tag/crowd/gain f 1
for _ in {1..150}; do
    load=$(earfieldctl get /status/load)
    echo "$EPOCHREALTIME $load"
    sleep 0.02
done >"$scratch/loads"
settled=$(awk -v began="$began" 'was_over { last = $1 - began } { was_over = $2 >= 0.9 }
    END { printf "under 0.9 from %.2f s on, and %.2f at the end", last, $2 }' "$scratch/loads")
row "the load when 16,384 binaural voices come in at once" \
    "$settled, with $(earfieldctl get /status/voices) voices and $(earfieldctl get /status/xruns) xruns"
stop_daemon

awk 'BEGIN { for (i = 0; i < 10000; i++)
    print 0, "/emitter/e" i "/spawn noise", i, "0 5 loop 1 max_distance 100" }' >"$scratch/spawn.score"
for transport in udp tcp; do
    start_daemon "$scratch/short"
    earfieldctl play "$scratch/spawn.score"
    live poll "$port" $transport 7 >"$scratch/polled" &
    read -r median high worst <<<"$(live ping "$port" 6)"
    wait $!
    row "a round trip, while another client polls \`/emitter/*/*\` of 10,000 by ${transport^^}" \
        "median $median ms, 99% $high ms, worst $worst ms; the other gets $(<"$scratch/polled") MB a second"
    stop_daemon
done

# Each file is a copy, so that each has a decoder and pages of its own.
sox -V1 -r 44100 -n -b 16 -c 2 "$scratch/long/0.flac" synth 600 sine 100-4000 vol 0.02
for i in {1..31}; do cp "$scratch/long/0.flac" "$scratch/long/$i.flac"; done
start_daemon "$scratch/long"
for i in {0..31}; do earfieldctl send /play "$i" loop 1 offset random; done
sleep 20
row "32 ten-minute stereo FLAC files at 44.1 kHz, streamed for 20 s" \
    "$(earfieldctl get /status/voices) voices, $(earfieldctl get /status/starved) starved, $((
        $(resident_mb "$daemon_pid") - libjack_mb)) MB more than a bare JACK client"
stop_daemon
