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

install_packages "${packages_of_every_case[@]}"
ensure_lake "$root" >/dev/null
