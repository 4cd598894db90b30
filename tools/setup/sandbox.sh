# shellcheck shell=bash
# bubblewrap, which keeps a program under test away from the build.

# Fails, and says why, if this user may not make namespaces. Needs packages.sh.
has_sandbox() {
  bwrap --unshare-all --ro-bind / / --proc /proc true && return 0
  say "bwrap cannot make namespaces here. Ubuntu 24.04 lets only root make them, unless an" \
    "AppArmor profile allows bwrap to, and Docker only a container that is --privileged."
  return 1
}
