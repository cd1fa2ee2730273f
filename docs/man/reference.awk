# Replaces @REFERENCE@ in a man page by the sections of `program help reference`, which is Markdown.

function print_row(row,    cells) {
    gsub(/\\\|/, "\001", row)
    split(row, cells, / *\| */)
    gsub(/\001/, "|", cells[2])
    gsub(/`/, "", cells[2])
    print_item(cells[2], cells[4] (cells[3] == "" ? "" : " (" cells[3] ")"))
}

function print_paragraph(text) {
    gsub(/\]\([^)]*\)/, "\001", text)
    while (match(text, /\[[^[]*\001/))
        text = substr(text, 1, RSTART - 1) substr(text, RSTART + 1, RLENGTH - 2) \
            substr(text, RSTART + RLENGTH)
    print (follows_heading ? "" : ".PP\n") roff(text)
    follows_heading = 0
}

function print_reference(    lines, count, i, has_begun) {
    count = ask("help reference", lines)
    for (i = 1; i <= count; i++) {
        if (lines[i] ~ /^## /) {
            print ".SS " roff(substr(lines[i], 4))
            has_begun = follows_heading = 1
        } else if (lines[i] ~ /^\| `/) {
            print_row(lines[i])
        } else if (has_begun && lines[i] ~ /^[^|]/) {
            print_paragraph(lines[i])
        }
    }
}

$0 == "@REFERENCE@" { print_reference(); next }
{ print }
