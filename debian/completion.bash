# shellcheck shell=bash
# Completion for earfield and earfieldctl. Every word that it offers is read from their --help.

_earfield_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# _earfield_commands HELP
_earfield_commands() {
    sed -n 's/^  \([a-z][a-z-]*\).*/\1/p' <<<"$1"
}

# _earfield_options TEXT: prints each option in it, with the name of its value if it takes one.
_earfield_options() {
    sed -E 's/(-[a-z]), (--[a-z-]+)(=[^ ]+)/\1\3 \2\3/' <<<"$1" |
        grep -oE -- '(^|[ [])--?[a-z][a-z-]*([ =][A-Z][A-Za-z:.]*)?' | sed 's/^[ []//; s/=/ /'
}

# _earfield_addresses HELP: prints one a line, with NAME for the name of a thing.
_earfield_addresses() {
    awk '/^  \// { folder = $1; $1 = ""; short = folder; sub(/\[NAME\/]/, "", short)
                   gsub(/[][]/, "", folder); if (folder ~ /NAME/) print folder }
         folder { for (i = 1; i <= NF; i++) if ($i != "") { print folder $i; if (short != folder) print short $i } }' <<<"$1"
}

# A kind first, and once the user has given the thing's name, its keys.
_earfield_offer_address() {
    local addresses name
    addresses=$(_earfield_addresses "$1")
    if [[ $cur =~ ^/[^/]+/([^/]+)/ ]]; then
        name=${BASH_REMATCH[1]}
        COMPREPLY=()
        while read -r address; do
            address=${address/NAME/"$name"}
            [[ $address == "$cur"* && $address != */ ]] && COMPREPLY+=("$address")
        done <<<"$addresses"
    elif [[ $cur == /*/* ]]; then
        _earfield_offer "$(grep -v NAME <<<"$addresses")"
    else
        _earfield_offer "$(sed -E 's|^(/[^/]+/).*|\1|' <<<"$addresses" | sort -u)"
        [[ ${COMPREPLY[0]-} != */ ]] || compopt -o nospace 2>/dev/null
    fi
}

# _earfield_offer_value PLACEHOLDER HELP
_earfield_offer_value() {
    case $1 in
    SCENE) _filedir ini ;;
    *.*) [[ $1 == *... ]] || _filedir "${1##*.}" ;;
    SCORE | FILE) _filedir ;;
    ADDRESS | PATTERN) _earfield_offer_address "$2" ;;
    KIND*)
        _earfield_offer "$(sed -n 's|^  /\([a-z][a-z_]*\)/.*|\1|p' <<<"$2") $(tr '|' ' ' <<<"${1#KIND}")"
        ;;
    esac
}

_earfield() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword split address
    _init_completion -s -n : || return
    local program=${1/#\~/$HOME} help options command='' usage='' position=0 value='' word
    help=$("$program" --help 2>/dev/null) || return
    options=$(_earfield_options "--help --version"$'\n'"$(grep '^  -' <<<"$help")")

    for word in "${words[@]:1:cword-1}"; do
        if [ -n "$value" ]; then
            value=
        elif [[ $word == -* ]]; then
            value=$(awk -v option="$word" '$1 == option { print $2; exit }' <<<"$options")
        elif [ -n "$command" ]; then
            position=$((position + 1))
        else
            command=$word
            usage=$(awk -v command="$word" '/^  [a-z]/ && $1 == command {
                for (i = 2; i <= NF && $i !~ /^[A-Z]?[a-z]/; i++) printf "%s ", $i }' <<<"$help")
            # Only earfield's commands have a --help of their own.
            options=$(_earfield_options "$usage"$'\n'"$(
                [[ $help != *'COMMAND --help'* ]] || "$program" "$word" --help 2>/dev/null | grep '^  -'
            )")
        fi
    done
    [[ $split != true ]] || value=$(awk -v option="$prev" '$1 == option { print $2; exit }' <<<"$options")

    if [ -n "$value" ]; then
        _earfield_offer_value "$value" "$help"
    elif [[ $cur == -* ]]; then
        _earfield_offer "$(cut -d ' ' -f 1 <<<"$options" | sort -u)"
    elif [ -z "$command" ]; then
        _earfield_offer "$(_earfield_commands "$help")"
    else
        read -ra words < <(sed -E 's/[][]//g; s/(^| )-.*//' <<<"$usage")
        _earfield_offer_value "${words[position]-}" "$help"
    fi
}

complete -F _earfield earfield earfieldctl
