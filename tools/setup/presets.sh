# shellcheck shell=bash
# What each CMake preset needs, and where it is built.

uses_model() { [[ $1 == address || $1 == afl || $1 == lint ]]; }

# Prints the packages of a preset, as install_packages takes them.
packages_of_preset() {
  echo clang cmake ninja-build zlib1g-dev
  case $1 in
    command) echo libabsl-dev libarchive-dev libcli11-dev libpcap-dev nlohmann-json3-dev ;;
    bench)
      echo libbenchmark-dev libcli11-dev nlohmann-json3-dev
      packages_of_targets peer_wslay peer_beast peer_websocketpp
      ;;
    ws-echo) echo libcli11-dev && packages_of_targets peer_beast ;;
    package) echo dpkg-dev file ;;
    lint)
      packages_of_preset address && packages_of_preset command && packages_of_preset bench
      packages_of_targets peer_libwebsockets
      ;;
    core-clang-19) echo clang-19 libgtest-dev ;;
    core*) echo g++ libgtest-dev ;;
    *) echo 'libclang-rt-dev|clang' binutils llvm patch ;;
  esac
  case $1 in afl*) echo afl++ ;; esac
  case $1 in *i386) echo g++-multilib lib32z1-dev ;; esac
  if uses_model "$1"; then echo libgmp-dev; fi
}

# Prints what these targets need beyond their preset's packages.
packages_of_targets() {
  local target
  for target in "$@"; do
    case $target in
      peer_wslay*) echo libwslay-dev ;;
      peer_beast*) echo 'libboost1.81-dev|libboost-dev' ;;
      peer_websocketpp*) echo libwebsocketpp-dev ;;
      peer_libwebsockets*) echo libwebsockets-dev ;;
    esac
  done
}

# Usage: builds_folder CHECKOUT
#
# Prints the folder that holds a build folder for each preset. That is .build,
# unless another user's files are in the way, as after a run under sudo.
builds_folder() {
  if [[ -w $1/.build || (! -e $1/.build && -w $1) ]] &&
    [[ -z $(find "$1/.build/" -maxdepth 2 ! -user "$EUID" ! -writable -print -quit 2>/dev/null) ]]; then
    echo "$1/.build"
  else
    echo "${XDG_CACHE_HOME:-$HOME/.cache}/wsfuzz/build-$(md5sum <<<"$1" | cut -c 1-8)"
  fi
}

# Whether the Lean that this build folder was configured with is still there.
has_its_lake() { [[ -x $(sed -n 's/^WSFUZZ_LAKE:[A-Z]*=//p' "$1/CMakeCache.txt" 2>/dev/null) ]]; }
