#!/usr/bin/env bash
# The Dockerfile copies this file into $SRC, beside the checkout.
set -euo pipefail
exec "$SRC/wsfuzz/tools/oss-fuzz/build.sh"
