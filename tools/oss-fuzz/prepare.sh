#!/usr/bin/env bash
# Installs what build.sh and run_tests.sh need beyond a compiler and CMake.
set -euo pipefail
root=$(dirname "$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")")
# shellcheck source=tools/setup/packages.sh
source "$root/tools/setup/packages.sh"
# shellcheck source=tools/setup/lean.sh
source "$root/tools/setup/lean.sh"
# shellcheck source=tools/oss-fuzz/cases.sh
source "$root/tools/oss-fuzz/cases.sh"

# One image serves every architecture.
packages=("${packages_of_every_case[@]}")
if [[ $(uname -m) == x86_64 ]]; then packages+=(lib32z1-dev); fi
install_packages "${packages[@]}"
ensure_lake "$root" >/dev/null
