# Completion of tally for bash. Commands and options come from its --help, and the words of
# rules from `tally list`.

_tally_commands() { "$1" --help | awk '/^Commands:/ { on = 1; next } !NF { on = 0 } on { print $1 }'; }

_tally_options() {
  "$1" "$2" --help 2>/dev/null |
    sed -n '/^Options:/,/^$/s/^ *\(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p'
}

# An option that has few values lists them when it is given another.
_tally_values() {
  "$1" "$2" "$3=?" 2>&1 </dev/null | sed -n 's/.*choose from //p' | tr -d ,
}

# Completes a rule or a pattern. Fails if the cursor is in neither.
_tally_rule() {
  local tally=$1 word=$2 verb=$3 line typed rest
  # With the closed quotations gone, a quote that is left begins the argument.
  line=$(sed -E "s/'[^']*'|\"[^\"]*\"/_/g" <<<"${COMP_LINE:0:COMP_POINT}")
  if [[ $line == *[\"\']* ]]; then typed=${line#*[\"\']}; else typed=${line##*[ =]}; fi
  case $verb:${line%"$typed"} in
  *' -- '*) return 1 ;;
  *' --rules'[\ =] | *' --rules'[\ =][\"\']) ;;
  *[\ ]--*= | *--rules-file\ ) return 1 ;;
  ask:*) [[ $typed != -* ]] || return ;;
  list:*) [[ $typed != -* ]] && typed="count $typed" || return ;;
  *) return 1 ;;
  esac
  COMPREPLY=()
  while IFS= read -r rest; do
    COMPREPLY+=("$word$rest")
  done < <("$tally" list --complete="$typed" 2>/dev/null)
  # After the only choice bash ends the argument, but an action or a point needs more.
  if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *[\ :] ]]; then
    COMPREPLY+=("${COMPREPLY[0]}*")
  fi
}

_tally() {
  local tally=$1 word=$2 previous=$3 verb=${COMP_WORDS[1]} choices=
  [[ $word == = ]] && word=
  _tally_rule "$tally" "$word" "$verb" && return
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
