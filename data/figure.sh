#!/usr/bin/env bash
# Remakes the pictures in docs/ from the sample. It needs the programs in build/bin, oiiotool and
# Chromium.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
report=$(mktemp -d)
trap 'rm -rf "$report"' EXIT

build/bin/lobecl denoise data/samples/studio.exr -o "$report/clean.exr"
build/bin/side-by-side data/samples/studio.exr "$report/clean.exr" "$report/pair.png"
oiiotool "$report/pair.png" --cut 384x216+0+0 "$report/pair.png" --cut 384x216+388+0 \
    --mosaic:pad=2 1x2 --resample:interp=0 200% --nosoftwareattrib -o docs/before-after.png

build/bin/lobecl compare data/samples/studio.exr --reference data/samples/studio.reference.exr \
    --filters geometry,distribution,lobe,auto -o "$report" --figure "$report/crops.svg"
chromium --headless --no-sandbox --hide-scrollbars --virtual-time-budget=20000 \
    --window-size=1968,708 --screenshot=docs/figure.png "file://$report/index.html#figure"
size=$(sed -nE 's/^<svg .* viewBox="0 0 ([0-9]+) ([0-9]+)".*/\1,\2/p' "$report/crops.svg")
chromium --headless --no-sandbox --hide-scrollbars --window-size="$size" \
    --screenshot=docs/crops.png "file://$report/crops.svg"
