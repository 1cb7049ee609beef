#!/usr/bin/env bash
# lint.sh format|host|kernels|python|shell BUILD_FOLDER VIRTUAL_ENVIRONMENT
# Any warning is a failure. tests/run.sh --full prepares both folders.
set -euo pipefail
part=$1 build=$(readlink -f "$2") linters=$(readlink -f "$3")
cd "$(dirname "$0")/../.."

# Releases of clang disagree on details; 14 is the reference.
clang_format=$(command -v clang-format-14 || echo clang-format)
clang_tidy=$(command -v clang-tidy-14 || echo clang-tidy)

# sources 'EXTENSION|...'
sources() {
    find data host include kernels tests -regextype posix-extended -regex ".*\.($1)" | sort
}

lint_format() {
    sources 'c|cl|cpp|h' | xargs "$clang_format" --dry-run --Werror
}

lint_host() {
    # Windows's headers are not at hand.
    sources 'c|cpp' | grep -v _windows.c |
        xargs -n 4 -P "$(nproc)" "$clang_tidy" --quiet -p "$build"
}

# Reads files' names; the arguments go to the compiler. Clang 14's short header lacks vload_half.
# Kernels index with 32 bits, which GPUs do faster, and branch on their defines, both by design.
tidy_opencl() {
    local files
    mapfile -t files
    "$clang_tidy" --quiet \
        --checks='-bugprone-implicit-widening-of-multiplication-result,-*.DeadStores' \
        "${files[@]}" -- -x cl -cl-std=CL1.2 -target spir64 -cl-no-stdinc -include opencl-c.h \
        -Wall -Wextra -Wno-constant-logical-operand -I "$PWD/kernels" "$@"
}

# Between them, these variants reach each side of every #if.
lint_kernels() {
    local cpu=(-D{LANES=8,NATIVE_MATH=0,SPAN=128,TURNS=16,ROWS=1,TILED=0,REACH=3,DENSE=1,TOTAL=0}
        -D{CHARTS=1,COARSE=1,FIRST=1,SECOND=1,LAST=1,HAS_HISTORY=1} -D{,COLOR_,ALBEDO_,NORMAL_,DEPTH_}FORMAT=6)
    local gpu=(-D{LANES=1,NATIVE_MATH=1,SPAN=1,TURNS=1,ROWS=2,TILED=1,REACH=2,DENSE=0,TOTAL=1}
        -D{CHARTS=0,COARSE=0,FIRST=0,SECOND=0,LAST=0,HAS_HISTORY=0} -D{,COLOR_,ALBEDO_,NORMAL_,DEPTH_}FORMAT=9
        -D{SPACING=2,GROUP_WIDTH=32,GROUP_HEIGHT=8} '-DTAP_FLOATS=(sizeof(Tap) / sizeof(float))')
    # The meter's last two steps and the upsampler's sample and subtract are scalar on every device.
    local layers='/net/((matrix|winograd)/)?[a-z]+\.cl'
    sources cl | grep ^kernels/ | grep -Ev "$layers|/meter/(blocks|corners)|/(sample|subtract).cl" |
        tidy_opencl "${cpu[@]}" -DWEIGHT=WEIGHT_DISTRIBUTION -DTALLY=TALLY_WEIGHT -D{PATCH=1,MOMENTS=0,ELEMENT=uint}
    sources cl | grep ^kernels/ | grep -Ev "$layers" |
        tidy_opencl "${gpu[@]}" -DWEIGHT=WEIGHT_ASG -DTALLY=TALLY_MOMENTS -D{PATCH=0,MOMENTS=1,ELEMENT=ushort}
    echo tests/lint/weight_file.cl | tidy_opencl "${cpu[@]}" -D{WEIGHT=WEIGHT_CUSTOM,USES=7}
    echo tests/lint/weight_file.cl | tidy_opencl "${gpu[@]}" -D{WEIGHT=WEIGHT_CUSTOM,USES=1}
    for weight in GEOMETRY SG; do
        echo kernels/methods/classic/smooth.cl | tidy_opencl "${cpu[@]}" -DWEIGHT=WEIGHT_$weight
    done
    printf 'kernels/methods/upsample/%s.cl\n' compare describe interpolate |
        tidy_opencl "${cpu[@]}" -D{WEIGHT=WEIGHT_LEARNED_LOBES,ACTIVATIONS=HALF_PLANES}
    printf 'kernels/methods/upsample/%s.cl\n' compare describe interpolate |
        tidy_opencl "${gpu[@]}" -D{WEIGHT=WEIGHT_LEARNED,ACTIVATIONS=HALF_BLOCKS,IN_FOURS=1}

    sources cl | grep -E '/net/(winograd/)?[a-z]+\.cl' |
        tidy_opencl "${cpu[@]}" -D{ACTIVATIONS=HALF_PLANES,WIDTH=8,FINEST=1,BLOCK_A_GROUP=0,MOST_INPUTS=64,LARGE_CACHE=1}
    sources cl | grep -E '/net/[a-z]+\.cl' |
        tidy_opencl "${gpu[@]}" -D{ACTIVATIONS=FLOAT_PLANES,WIDTH=16,FINEST=0,BLOCK_A_GROUP=1}
    printf 'kernels/net/%s.cl\n' ascend convolve descend |
        tidy_opencl "${gpu[@]}" -D{ACTIVATIONS=HALF_PLANES,BLOCK_A_GROUP=1,LOCAL_WEIGHTS=2560}
    printf 'kernels/net/%s.cl\n' blend embed | tidy_opencl "${gpu[@]}" \
        -D{ACTIVATIONS=HALF_BLOCKS,WIDTH=8,FINEST=1} "-DBAKED_WEIGHTS=$(seq -s , 544)"
    # The vendors' units need their own compilers, which tests/devices/ uses.
    sources cl | grep /net/matrix/ | tidy_opencl "${gpu[@]}" -D{ACTIVATIONS=HALF_BLOCKS,PAIRS=0} \
        -D{UNIT=UNIT_PLAIN,UNIT_LANES=32,UNIT_ROWS=2,BANDS=2,TEAMS=2,TILES=1} -D{IN,OUT}PUT_TILES=2

    # The path tracer's files are one text, in the order in which CMake embeds them.
    local parts
    mapfile -t parts < <(grep -oE '\w+\.(h|cl)\b' data/scenes/CMakeLists.txt |
        sed "s|^|$PWD/data/scenes/kernels/|")
    local before_last=("${parts[@]:0:${#parts[@]}-1}")
    echo "${parts[-1]}" | tidy_opencl "${before_last[@]/#/--include=}"
}

lint_python() {
    "$linters/bin/ruff" check --no-cache .
    "$linters/bin/ruff" format --no-cache --diff .
    # Each folder is a program of its own, whose modules may share names with another's.
    sources py | grep -v ^tests/ | xargs dirname | sort -u |
        xargs -n 1 "$linters/bin/mypy" --strict --cache-dir "$build/mypy"
}

lint_shell() {
    sources sh | xargs shellcheck .ci/run
}

"lint_$part"
