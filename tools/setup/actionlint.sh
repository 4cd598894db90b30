# shellcheck shell=bash
# Finds or installs actionlint, which Debian does not package.

# Prints its path. Needs packages.sh.
ensure_actionlint() {
  local version=1.7.12 home manager
  home=${XDG_CACHE_HOME:-$HOME/.cache}/wsfuzz/actionlint-$version
  PATH=$PATH:$home/bin command -v actionlint && return 0
  for manager in micromamba mamba conda; do
    command -v "$manager" >/dev/null || continue
    say "$manager will install actionlint $version from conda-forge into $home."
    confirm || return 1
    rm -rf "$home" # What an interrupted installation left.
    "$manager" create -q -y -p "$home" --override-channels -c conda-forge \
      "actionlint=$version" >&2 </dev/null || return 1
    echo "$home/bin/actionlint"
    return 0
  done
  say "Install actionlint, or one of micromamba, mamba and conda."
  return 1
}
