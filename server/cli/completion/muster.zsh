#compdef muster
# Completion for muster. In ~/.zshrc, after compinit: eval "$(muster completion zsh)"

_muster() {
  local -a lines offers
  local line
  lines=("${(@f)$(command muster __complete -- "${(j: :)words[1,CURRENT-1]} ${(Q)PREFIX}" 2>/dev/null)}")
  case ${lines[1]%%$'\t'*} in
    files) compset -P '--[^=]#='; _files ;;
    folders) compset -P '--[^=]#='; _files -/ ;;
    *)
      for line in "${(@)lines[2,-1]}"; do offers+=("${${${line//\\/\\\\}%$'\t'}/$'\t'/:}"); done
      _describe -V muster offers
      ;;
  esac
}

# As a file on $fpath, this is the function's first call.
if [[ ${funcstack[1]-} == _muster ]]; then _muster "$@"; else compdef _muster muster; fi
