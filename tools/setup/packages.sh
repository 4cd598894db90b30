# shellcheck shell=bash
# Installs Debian's and conda-forge's packages, with the user's consent.

say() { printf '%s\n' "$*" >&2; }

# Asks, unless nobody needs to be asked or nobody can answer.
confirm() {
  if [[ -n ${WSFUZZ_NO_INSTALL:-} ]]; then
    say "Nothing is installed while WSFUZZ_NO_INSTALL is set, as it is during tools/test."
    return 1
  fi
  if [[ $EUID -eq 0 || -n ${CI:-} ]]; then return 0; fi
  if [[ ! -t 0 ]]; then
    say "There is no terminal to ask on. Run this in one, or set CI=1 to agree."
    return 1
  fi
  local answer
  read -r -p "Go ahead? [y/N] " answer || return 1
  [[ $answer == [yY]* ]]
}

as_root() {
  if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

# Whether this release lacks the package. apt also knows the names that other
# packages merely mention, and knows nothing until it has fetched its lists.
is_unavailable() {
  [[ $(apt-get indextargets) == *Packages* ]] &&
    [[ $(LC_ALL=C apt-cache policy "$1") != *"Candidate: "[0-9]* ]]
}

# Prints those of the packages that are not installed. "a|b" stands for b on a
# release that has no a.
missing_packages() {
  local package first
  for package in "$@"; do
    first=${package%|*}
    is_installed "$first" && continue
    if [[ $package == *'|'* ]] && is_unavailable "$first"; then
      is_installed "${package#*|}" || echo "${package#*|}"
    else
      echo "$first"
    fi
  done | sort -u
}

# Prints what installing would take, as far as apt's lists tell.
size_of_packages() {
  LC_ALL=C apt-get install --no-install-recommends --print-uris -y "$@" 2>/dev/null |
    grep -E '^(Need to get|After this operation)'
}

# Runs apt-get as root, and waits up to 20 minutes for another program's lock.
# apt's own DPkg::Lock::Timeout covers neither its lists nor its downloads.
apt_get() {
  local errors status waited=0
  while true; do
    status=0
    { errors=$(as_root env LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get "$@" 2>&1 >&3 </dev/null) ||
      status=$?; } 3>&2
    if ((status == 0 || waited >= 1200)) || [[ $errors != *"Could not get lock"* ]]; then break; fi
    ((waited++ > 0)) || say "Waiting for apt. ${errors%%$'\n'*}"
    sleep 1
  done
  [[ -z $errors ]] || say "$errors"
  return $status
}

install_packages() {
  if ! has_apt; then
    say "This is not Debian or Ubuntu. Have your system's equivalents of these:"
    say "  ${*%|*}"
    return 0
  fi
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0

  say "wsfuzz needs these packages: ${missing[*]}"
  local updated=false
  if ! size_of_packages "${missing[@]}" >&2; then
    say "apt must update its lists before it can tell their size."
    confirm && apt_get update -qq || return 1
    updated=true
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0
    size_of_packages "${missing[@]}" >&2 || true
  fi
  confirm || return 1
  $updated || apt_get update -qq || return 1
  apt_get install -q -y --no-install-recommends "${missing[@]}"
}

# Prints the first installer of conda packages that is there, or fails.
conda_installer() { command -v micromamba || command -v mamba || command -v conda; }

# Usage: install_from_conda_forge PACKAGE=VERSION FOLDER
install_from_conda_forge() {
  local installer
  installer=$(conda_installer)
  say "${installer##*/} will install $1 from conda-forge into $2."
  confirm || return 1
  rm -rf "$2" # What an interrupted installation left.
  "$installer" create -q -y -p "$2" --override-channels -c conda-forge "$1" >&2 </dev/null
}
