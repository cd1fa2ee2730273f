# awk -v tolerance=SHARE -f compare.awk EXPECTED ANSWERS
# Fails unless each line of the first has the same words as that of the second, and near numbers.
# An answer may go on past what is expected of it.

function is_number(word) { return word ~ /^-?[0-9.]+(e[-+]?[0-9]+)?$/ }

function agrees(got, wanted) {
    if (!is_number(got) || !is_number(wanted))
        return got == wanted
    return (got - wanted) ^ 2 <= (tolerance * wanted) ^ 2 + 1e-12
}

FILENAME == ARGV[1] { expected[++rows] = $0; next }

{
    count = split(expected[++answers], wanted)
    for (i = 1; i <= count && agrees($i, wanted[i]); i++);
    if (i <= count) {
        print "got " $0 ", not " expected[answers]
        faults++
    }
}

END {
    if (answers != rows)
        print "got " answers + 0 " answers, not " rows
    exit faults || answers != rows || !rows
}
