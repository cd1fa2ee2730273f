# What the man pages' generators share: escaping, and filling in a page's version.

# \(rs comes first, since the other escapes bring backslashes of their own.
function roff(text) {
    gsub(/\\/, "\\(rs", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    while (match(text, /`[^`]*`/))
        text = substr(text, 1, RSTART - 1) "\\fB" substr(text, RSTART + 1, RLENGTH - 2) "\\fR" \
            substr(text, RSTART + RLENGTH)
    return text ~ /^\./ ? "\\&" text : text
}

function print_item(term, meaning) {
    print ".TP\n\\fB" roff(term) "\\fR\n" roff(meaning)
}

# Fills `lines` with what the program prints, and returns their number.
function ask(arguments, lines,    command, count, line) {
    command = program " " arguments
    while ((command | getline line) > 0)
        lines[++count] = line
    if (close(command) != 0 || !count) {
        print command " failed" >"/dev/stderr"
        exit 1
    }
    return count
}

{ sub(/@VERSION@/, version) }
