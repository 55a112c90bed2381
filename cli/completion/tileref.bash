# Completion of tileref for bash. The program supplies the candidates.
_tileref() {
  local program=${1/#\~\//$HOME/} words=("${COMP_WORDS[@]:1:COMP_CWORD-1}") answer
  # Bash makes a word of the = in --name=value.
  ((COMP_CWORD == 1)) || [[ ${words[-1]} != = ]] || unset 'words[-1]'
  mapfile -t answer < <("$program" --complete "${words[@]}" "$2" 2>/dev/null)
  COMPREPLY=()
  case ${answer[0]-} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    words)
      answer=("${answer[@]:1}")
      COMPREPLY=("${answer[@]%%$'\t'*}")
      ;;
  esac
}
complete -F _tileref tileref
