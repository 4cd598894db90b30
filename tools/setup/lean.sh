# shellcheck shell=bash
# Finds or installs the Lean that lean-model/lean-toolchain pins.

# Prints the path of a `lake` of that version. Needs packages.sh.
ensure_lake() {
  local toolchain version home
  toolchain=$(<"$1/lean-model/lean-toolchain")
  version=${toolchain##*:v}
  home=${XDG_CACHE_HOME:-$HOME/.cache}/wsfuzz/lean-$version

  local lake
  for lake in "$home/bin/lake" "$(command -v lake || true)"; do
    # elan's stand-in would download a toolchain just to tell its version.
    if [[ -x $lake && ! -x $(dirname "$lake")/elan ]] &&
      "$lake" --version 2>/dev/null | grep -qF "Lean version $version"; then
      echo "$lake"
      return 0
    fi
  done
  if command -v elan >/dev/null && elan toolchain list | grep -qF "$toolchain"; then
    ELAN_TOOLCHAIN=$toolchain elan which lake
    return
  fi

  say "The model needs Lean $version, which takes about 3.7 GB. (--no-model does without.)"
  if conda_installer >/dev/null; then
    install_from_conda_forge "lean4=$version" "$home" && echo "$home/bin/lake"
    return
  fi

  say "elan will download it into ${ELAN_HOME:-$HOME/.elan}."
  confirm || return 1
  command -v elan >/dev/null || install_packages elan || return 1
  elan toolchain install "$toolchain" >&2 || return 1
  ELAN_TOOLCHAIN=$toolchain elan which lake
}
