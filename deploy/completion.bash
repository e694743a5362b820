# shellcheck shell=bash
# Completion for `jitney`. Commands and options are read from --help, so they are never out of date.

_jitney_commands() {
  "$@" --help 2>/dev/null | sed -nE 's/^  ([a-z]+)  .*/\1/p'
}

_jitney_options() {
  "$@" --help 2>/dev/null | sed -nE 's/^  (-., |    )(--[a-z][a-z0-9-]*).*/\2/p'
}

# Where it offers nothing, bash falls back on file names.
_jitney() {
  local program=$1 word=$2 choices=
  if ((COMP_CWORD == 1)); then
    choices=$(_jitney_commands "$program")
  elif [[ $word == -* ]]; then
    choices=$(_jitney_options "$program" "${COMP_WORDS[1]}")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _jitney jitney
