# Replaces @COMMANDS@ and @OPTIONS@ in a man page by what `program --help` says.

# The meaning follows the last gap. A term that fills its column leaves none, and ends before the
# first word in lower case.
function print_row(row,    gap) {
    sub(/^ +/, "", row)
    if (match(row, /.*  /))
        gap = RLENGTH
    else if (match(row, / [a-z]/))
        gap = RSTART
    else
        return
    term = substr(row, 1, gap)
    gsub(/ +/, " ", term)
    sub(/ $/, "", term)
    print_item(term, toupper(substr(row, gap + 1, 1)) substr(row, gap + 2))
}

function print_options(arguments,    lines, count, i) {
    count = ask(arguments, lines)
    for (i = 1; i <= count; i++)
        if (lines[i] ~ /^  -/ && lines[i] !~ /--help/)
            print_row(lines[i])
}

function print_commands(    lines, count, i, have_options, words) {
    count = ask("--help", lines)
    for (i = 1; i <= count; i++)
        if (lines[i] ~ /COMMAND --help/)
            have_options = 1
    for (i = 1; i <= count; i++) {
        if (lines[i] !~ /^  [a-z]/)
            continue
        print_row(lines[i])
        split(lines[i], words, " ")
        if (have_options && words[1] != "help") {
            print ".RS"
            print_options(words[1] " --help")
            print ".RE"
        }
    }
}

$0 == "@COMMANDS@" { print_commands(); next }
$0 == "@OPTIONS@" { print_options("--help"); next }
{ print }
