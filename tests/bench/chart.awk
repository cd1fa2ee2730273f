# Draws the first table, from the benchmark's output, as an SVG.
BEGIN {
    FS = " *\\| *"
    split("#b8c2cc #4c9be8 #1b4f8a", colours, " ")
    left = 100; top = 56; unit = 46; bar = 13; gap = 14
}

/^###/ { is_within = 0 }

$2 == "workload" {
    is_within = 1
    for (sets = 0; $(4 + sets) != "a larger scene"; sets++)
        set_names[sets + 1] = $(4 + sets)
}

# Virtual voices would be far off the scale.
is_within && $3 + 0 > 0 && $2 != "virtual" {
    names[++rows] = $2
    for (set = 1; set <= sets; set++) {
        ratios[rows, set] = $(3 + set) + 0
        if (ratios[rows, set] > most)
            most = ratios[rows, set]
    }
}

function text(x, y, anchor, words) {
    printf "<text x='%d' y='%d' text-anchor='%s'>%s</text>\n", x, y, anchor, words
}

function box(x, y, width, height, colour) {
    printf "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>\n", x, y, width, height, colour
}

END {
    pitch = sets * bar + gap
    bottom = top + rows * pitch
    width = left + (int(most) + 2) * unit
    printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' ", width, bottom + 24
    print "font-family='sans-serif' font-size='12'>"
    box(0, 0, width, bottom + 24, "white")
    text(left, 18, "start", "Times faster than OpenAL Soft, at period 256")
    for (set = 1; set <= sets; set++) {
        box(left + (set - 1) * 90, 29, 11, 11, colours[set])
        text(left + (set - 1) * 90 + 16, 39, "start", set_names[set])
    }
    for (row = 1; row <= rows; row++) {
        y = top + (row - 1) * pitch
        text(left - 8, y + sets * bar / 2 + 4, "end", names[row])
        for (set = 1; set <= sets; set++) {
            box(left, y + (set - 1) * bar, ratios[row, set] * unit, bar - 1, colours[set])
            text(left + ratios[row, set] * unit + 4, y + set * bar - 3, "start",
                 sprintf("%.1f", ratios[row, set]))
        }
    }
    box(left + unit, top - 6, 1, bottom - top + 6, "#c0392b")
    text(left + unit, bottom + 14, "middle", "OpenAL Soft")
    print "</svg>"
}
