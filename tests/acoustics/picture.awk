# Draws a file of walls, and then one of levels on a grid, row by row. See picture.sh.
BEGIN {
    COLUMNS = 200
    ROWS = 120
    STEP_DB = 3
    SHADES = 21
    split("252 250 190  250 140 95  185 55 120  85 20 125  10 5 30", STOPS)
}

# From pale yellow for the loudest shade to near black. The one after the last is silence.
function colour(shade,    place, stop, i, text) {
    if (shade == SHADES)
        return "#b8c4cc"
    place = shade / SHADES * 4
    stop = int(place)
    text = "#"
    for (i = 3 * stop + 1; i <= 3 * stop + 3; i++)
        text = text sprintf("%02x", STOPS[i] + (place - stop) * (STOPS[i + 3] - STOPS[i]))
    return text
}

function shade_of(gain,    shade) {
    if (gain < 0.00005)
        return SHADES
    shade = int(-20 * log(gain) / log(10) / STEP_DB)
    return shade < SHADES ? shade : SHADES - 1
}

NR == FNR && NF == 4 {
    walls = walls sprintf("M%g %gH%gV%gH%gz", 10 * $1, 10 * $2, 10 * $3, 10 * $4, 10 * $1)
}

NR != FNR { shades[count++] = shade_of($3) }

END {
    for (i = 0; i < count; i += run) {
        for (run = 1; (i + run) % COLUMNS && shades[i + run] == shades[i]; run++)
            ;
        paths[shades[i]] = paths[shades[i]] sprintf("M%d %g h%d", i % COLUMNS, int(i / COLUMNS) + 0.5, run)
    }
    print "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"732\" height=\"402\" viewBox=\"-4 -4 244 134\""
    print " font-family=\"sans-serif\" font-size=\"4.5\">"
    print "<rect x=\"-4\" y=\"-4\" width=\"244\" height=\"134\" fill=\"white\"/>"
    print "<g shape-rendering=\"crispEdges\">"
    for (shade = 0; shade <= SHADES; shade++) {
        printf "<path stroke=\"%s\" d=\"%s\"/>\n", colour(shade), paths[shade]
        printf "<rect x=\"206\" y=\"%g\" width=\"6\" height=\"5.4\" fill=\"%s\"/>\n", 5.4 * shade, colour(shade)
    }
    print "</g>"
    for (shade = 0; shade < SHADES; shade += 4)
        printf "<text x=\"214\" y=\"%g\">%d dB</text>\n", 5.4 * shade + 2, 0 - STEP_DB * shade
    printf "<text x=\"214\" y=\"%g\">no way</text>\n", 5.4 * SHADES + 4
    printf "<path fill=\"#20a8d8\" d=\"%s\"/>\n", walls
    split(listener, place)
    printf "<circle cx=\"%g\" cy=\"%g\" r=\"1.6\" fill=\"white\" stroke=\"black\" stroke-width=\"0.5\"/>\n", 10 * place[1], 10 * place[3]
    printf "<text y=\"%d\">%g by %g metres</text>\n</svg>\n", ROWS + 7, COLUMNS / 10, ROWS / 10
}
