#!/usr/bin/env bash
# remake.sh TRACER SCENES_FOLDER [OPTION OF train.py...]
# Renders random scenes, about 13 GB of them, and trains the shipped weights on them.
set -euo pipefail
[ $# -ge 2 ] || { sed -n '2,3p' "$0" >&2; exit 2; }
here=$(dirname "$0") tracer=$1 scenes=$2
shift 2
[ $# -gt 0 ] || set -- --seconds 720

# Four at a time, since each builds its next scene while the device waits.
printf '%s\n' 0 5000 10000 15000 | xargs -P 4 -I FIRST \
    "$tracer" set --first FIRST --count 750 --samples 1-160 --versions 4 --reference 768 -o "$scenes"
python3 "$here/train.py" "$scenes" -o "$here/../weights" "$@"
