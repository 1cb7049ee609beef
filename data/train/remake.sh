#!/usr/bin/env bash
# remake.sh TRACER SCENES_FOLDER [OPTION OF train.py...]
# Renders both kinds of scenes on an NVIDIA GPU, and trains the shipped weights on them.
# It needs Debian 12's package lists, and the Python of docs/training.md as python3.
set -euo pipefail
[ $# -ge 2 ] || { sed -n '2,4p' "$0" >&2; exit 2; }
here=$(dirname "$0") tracer=$1 scenes=$2
furnished=$here/../scenes/furnished
shift 2
[ $# -gt 0 ] || set -- --inherit "$here/../weights" --steps 19000 --rate 1.6e-3

if [ ! -e "$scenes/assets/models.json" ]; then
    mkdir -p "$scenes/packages"
    (cd "$scenes/packages" &&
        apt-get download sweethome3d-furniture blender-data lomiri-wallpapers-{16,20}.04 &&
        for package in *.deb; do dpkg -x "$package" .; done)
    python3 "$furnished/assets.py" --root "$scenes/packages" -o "$scenes/assets"
fi

# Several at a time, since each builds its next scene while the device waits.
printf '%s\n' '--first 300000 --frame 640-2560' '--first 310000 --frame 640-3840' \
    '--first 320000' '--first 330000' |
    xargs -P 4 -L 1 "$tracer" set --count 200 --size 256x256 --samples 1-48 --versions 4 \
        --reference 160 -o "$scenes/procedural"
python3 "$furnished/render.py" "$scenes/assets" -o "$scenes/furnished" \
    --variant cuda_ad_rgb --workers 10 --first 3000 --count 310 --tiles 4 --reference 128
python3 "$here/train.py" "$scenes"/{procedural,furnished} -o "$scenes/models" \
    --cleaner "$here/../weights/high.lobecl" "$@"
cp "$scenes"/models/*.lobecl "$here/../weights"
python3 "$here/compact.py" "$here"/../weights/{balanced,high}.lobecl
