# shellcheck shell=bash
# Finds or installs actionlint, which Debian does not package.

# Prints its path. Needs packages.sh.
ensure_actionlint() {
  local version=1.7.12 home
  home=${XDG_CACHE_HOME:-$HOME/.cache}/wsfuzz/actionlint-$version
  PATH=$PATH:$home/bin command -v actionlint && return 0
  if conda_installer >/dev/null; then
    install_from_conda_forge "actionlint=$version" "$home" && echo "$home/bin/actionlint"
    return
  fi
  say "Install actionlint, or one of micromamba, mamba and conda."
  return 1
}
