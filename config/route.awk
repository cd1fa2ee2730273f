# Makes a score from a route. A route is a score in which a time may be a span, as in
#
#     2..6 /listener/position 0 1.7 -5
#
# That line becomes 20 a second, which slide there from the address's last values.

FNR == 1 { print "# `make` writes this from " FILENAME ", which is the one to read and edit." }

$1 ~ /^[0-9.]+\.\.[0-9.]+$/ {
    split($1, span, /\.\./)
    steps = int((span[2] - span[1]) * 20 + 0.5)
    for (step = 1; step <= steps; step++) {
        printf "%g %s", span[1] + (span[2] - span[1]) * step / steps, $2
        for (i = 3; i <= NF; i++)
            printf " %.3f", last[$2, i] + ($i - last[$2, i]) * step / steps
        print ""
    }
}

$1 !~ /^[0-9.]+\.\.[0-9.]+$/ { print }

{
    for (i = 3; i <= NF; i++)
        last[$2, i] = $i
}
