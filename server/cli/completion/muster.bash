# Completion for muster. In ~/.bashrc: eval "$(muster completion bash)"

_muster() {
  local kind typed word about at width=0 words=() abouts=()
  COMPREPLY=()
  {
    IFS=$'\t' read -r kind typed
    while IFS=$'\t' read -r word about; do
      # Bash replaces only what follows a quote or an equals sign, which is $2.
      word=$2${word:${#typed}}
      words+=("$word")
      abouts+=("$about")
      if ((${#word} > width)); then width=${#word}; fi
    done
  } < <(command muster __complete -- "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)

  case $kind in
    files) compopt -o default 2>/dev/null ;;
    folders) compopt -o dirnames 2>/dev/null ;;
  esac
  for at in "${!words[@]}"; do
    word=${words[at]}
    # A description is added only while bash lists several words, so that it never reaches the line.
    if [[ ${#words[@]} -gt 1 && -n ${abouts[at]} && ${COMP_TYPE-} =~ ^(33|63|64)$ ]]; then
      printf -v word '%-*s  %s' "$width" "$word" "${abouts[at]}"
      printf -v word '%-*s' "$((${COLUMNS:-80} / 2))" "$word"
    fi
    COMPREPLY+=("$word")
  done
}

# The bash of macOS has no compopt, so there files are offered wherever nothing else is.
if type compopt >/dev/null 2>&1; then complete -F _muster muster; else complete -o default -F _muster muster; fi
