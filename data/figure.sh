#!/usr/bin/env bash
# Remakes docs/figure.png from the sample. It needs the command in build/bin, and Chromium.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
report=$(mktemp -d)
trap 'rm -rf "$report"' EXIT

build/bin/lobecl compare data/samples/studio.exr --reference data/samples/studio.reference.exr \
    --filters geometry,distribution,lobe,auto -o "$report"
chromium --headless --no-sandbox --hide-scrollbars --virtual-time-budget=20000 \
    --window-size=1968,708 --screenshot=docs/figure.png "file://$report/index.html#figure"
