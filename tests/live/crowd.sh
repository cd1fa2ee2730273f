# shellcheck shell=bash
# More than a processor can mix. Source it after lib.sh.
# shellcheck disable=SC2154 # lib.sh sets $scratch

# write_crowd SCENE: 16,384 binaural emitters, which are silent until the tag `crowd` is given a
# gain. Those named vip1 to vip8 are the quietest, and have the highest priority.
write_crowd() {
    sox -V1 -r 48000 -n "$scratch/murmur.wav" synth 4 noise vol 0.01
    awk 'BEGIN {
        print "[output]\nlayout = binaural\n[server]\nvoices = 16384\n[tag crowd]\ngain = 0"
        print "[sound murmur]\nloop = yes\noffset = random\nrandom_pitch = 5 20\ntags = crowd"
        for (i = 1; i <= 16384; i++) {
            printf "[emitter %s%d]\nsound = murmur\n", i <= 8 ? "vip" : "e", i
            printf "position = %.2f 0 %.2f\n", (2 + i % 9) * sin(i), (2 + i % 9) * cos(i)
            if (i <= 8)
                print "db = -30\nvoice_priority = 1"
        }
    }' >"$1"
}
