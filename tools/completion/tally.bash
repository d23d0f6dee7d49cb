# Completion of tally for bash. Commands and options come from its --help.

_tally_commands() { "$1" --help | awk '/^Commands:/ { on = 1; next } !NF { on = 0 } on { print $1 }'; }

_tally_options() {
  "$1" "$2" --help 2>/dev/null |
    sed -n '/^Options:/,/^$/s/^ *\(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p'
}

# An option that has few values lists them when it is given another.
_tally_values() {
  "$1" "$2" "$3=?" 2>&1 </dev/null | sed -n 's/.*choose from //p' | tr -d ,
}

_tally() {
  local tally=$1 word=$2 previous=$3 verb=${COMP_WORDS[1]} choices=
  [[ $word == = ]] && word=
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  if ((COMP_CWORD == 1)) || [[ $verb == help ]]; then
    choices="$(_tally_commands "$tally") --help --version"
  elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    [[ $previous == -- ]] && choices=$(compgen -c -- "$word")
  elif [[ $previous == --format || $previous == --sort || $previous == --field ]]; then
    choices=$(_tally_values "$tally" "$verb" "$previous")
  elif [[ $word == -* ]]; then
    choices=$(_tally_options "$tally" "$verb")
  fi
  mapfile -t COMPREPLY < <(IFS=$' \n' && for choice in $choices; do
    [[ $choice == "$word"* ]] && echo "$choice"
  done)
}

complete -o default -F _tally tally
