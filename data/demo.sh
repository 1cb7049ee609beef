#!/usr/bin/env bash
# Installs what is missing, builds lobecl, and denoises the sample into a before-and-after picture.
set -euo pipefail
# shellcheck source=data/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

install_missing "${build_packages[@]}"
build_in "$build"

sample=$root/data/samples/studio.exr
results=$build/demo
mkdir -p "$results"
echo "Denoising $sample; the first run also compiles the kernels."
"$build/bin/lobecl" denoise "$sample" -o "$results/clean.exr"
"$build/bin/side-by-side" "$sample" "$results/clean.exr" "$results/before-after.png"

echo
echo "The command:                      $build/bin/lobecl"
echo "Before (left) and after (right):  $results/before-after.png"
