#!/usr/bin/env bash
# remake_temporal.sh TRACER CLIPS_FOLDER [OPTION OF train_temporal.py...]
# Renders clips on an NVIDIA GPU, and trains the shipped network that weighs neighbouring frames.
set -euo pipefail
[ $# -ge 2 ] || { sed -n '2,3p' "$0" >&2; exit 2; }
here=$(dirname "$0") tracer=$1 clips=$2
shift 2
[ $# -gt 0 ] || set -- --steps 10000

printf '%s\n' '--first 400000 --frame 480-1920' '--first 410000' |
    xargs -P 2 -L 1 "$tracer" set --count 320 --length 9 --size 160x160 --samples 1-48 \
        --reference 320 -o "$clips"
python3 "$here/train_temporal.py" "$clips" -o "$clips/temporal.lobecl" "$@"
cp "$clips/temporal.lobecl" "$here/../weights"
python3 "$here/compact.py" "$here/../weights/temporal.lobecl"
