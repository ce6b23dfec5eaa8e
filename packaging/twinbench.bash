# Bash completion for twinbench. Commands, options and names come from the program itself.

_twinbench() {
  local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} words
  if ((COMP_CWORD == 1)); then
    words="$("$program" --help | sed -n 's/^  \([a-z-]*\) .*/\1/p') --help --version"
  elif [[ $word == -* ]]; then
    words=$("$program" "$command" --help 2>/dev/null | grep -oE '^  (-[a-z] \[ )?--[a-z-]+' |
      grep -o -- '--.*')
  elif [[ $previous == describe || $previous == --problem ]]; then
    words=$("$program" list --json - 2>/dev/null | sed -n 's/^   "name": "\(\w*\)",$/\1/p')
  elif [[ $previous =~ ^(show|report|export|reproduce|compare|--resume)$ ]]; then
    words=$("$program" runs 2>/dev/null | sed -n 's/^  \([0-9][0-9a-f-]*\) .*/\1/p')
  elif [[ $previous == --require ]]; then
    words="cpu cuda"
  fi
  # With no match, bash falls back to file names.
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _twinbench twinbench
