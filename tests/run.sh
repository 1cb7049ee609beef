#!/usr/bin/env bash
# tests/run.sh [--full] [ARGUMENT OF CTEST...]
# Installs what is missing, builds, and runs the quick tests. With --full it builds with ASan and
# UBSan, and runs lint and every test: `tests/run.sh --full -R lint` only lints.
set -euo pipefail
# shellcheck source=data/setup.sh
source "$(dirname "$(readlink -f "$0")")/../data/setup.sh"

test_packages=(libcmocka-dev locales ocl-icd-opencl-dev python3-numpy python3-openimageio python3-pil)
if [[ ! -d $root/../shared ]]; then
    echo "There is no ../shared, so the tests on other programs' files and real renders will skip."
fi

# run_tests BUILD_FOLDER [ARGUMENT OF CTEST...]
run_tests() {
    exec ctest --parallel "$(nproc)" --output-on-failure --no-tests=error --test-dir "$@"
}

if [[ ${1-} != --full ]]; then
    install_missing "${build_packages[@]}" "${test_packages[@]}"
    build_in "$build" -DLOBECL_TESTS=ON
    run_tests "$build" --label-regex quick "$@"
fi
shift

test_packages+=(
    'clang-format-14|clang-format' 'clang-tidy-14|clang-tidy' shellcheck
    blender libgl1-mesa-dri xauth xdotool xvfb
    dpkg-dev file gcc-mingw-w64-x86-64-win32 git groff-base oclgrind parallel zsh
    poppler-utils texlive-latex-base
    python3-skimage python3-venv python3-xxhash python3-tinyobjloader 'libllvm19|libllvm18'
)
# Ubuntu has Chromium only as a snap, and lacks PyTorch.
if grep -qx ID=debian /etc/os-release; then
    test_packages+=(chromium python3-torch)
fi
# Debian 12 has compilers for AMD's and Intel's GPUs.
has_compilers=false
if grep -qx VERSION_CODENAME=bookworm /etc/os-release && [[ $(uname -m) == x86_64 ]]; then
    has_compilers=true
    test_packages+=(clang-22 libigc1 libigdfcl1)
fi
install_missing "${build_packages[@]}" "${test_packages[@]}"

# These are only unpacked: one would register a driver, and the other conflicts with Mesa's.
if $has_compilers && [[ ! -e $build/compilers/unpacked ]]; then
    mkdir -p "$build/compilers"
    (cd "$build/compilers" && apt-get download -qq intel-opencl-icd libclc-22)
    for package in "$build"/compilers/*.deb; do
        dpkg-deb --extract "$package" "$build/compilers"
        rm "$package"
    done
    touch "$build/compilers/unpacked"
fi

linters=$build/linters
if ! cmp -s "$root/tests/lint/requirements.txt" "$linters/requirements.txt"; then
    /usr/bin/python3 -m venv --clear "$linters"
    "$linters/bin/pip" install --quiet --no-compile -r "$root/tests/lint/requirements.txt"
    cp "$root/tests/lint/requirements.txt" "$linters"
fi

if [[ ! -d $build/oracles/flip_evaluator ]]; then
    "$linters/bin/pip" install --quiet --no-compile --no-deps --only-binary :all: \
        --target "$build/oracles" flip-evaluator==1.7 ||
        echo "There is no flip-evaluator for this machine, so FLIP will not be checked against it."
fi

if [[ ! -d $build/oracles/mitsuba ]]; then
    "$linters/bin/pip" install --quiet --no-compile --no-deps --only-binary :all: \
        --target "$build/oracles" mitsuba==3.9.1 drjit==1.5.0 ||
        echo "There is no Mitsuba for this machine, so the furnished scenes will not be tested."
fi

if [[ ! -e $build/bpy/installed ]]; then
    /usr/bin/python3 -m venv --clear "$build/bpy"
    if "$build/bpy/bin/pip" install --quiet --no-compile --only-binary bpy bpy; then
        touch "$build/bpy/installed"
    else
        echo "There is no bpy for this Python, so the add-on will be tested only in Blender itself."
        rm -r "$build/bpy"
    fi
fi

build_in "$build/sanitized" -DLOBECL_TESTS=ON -DLOBECL_SANITIZE=ON -DLOBECL_LINTERS="$linters" \
    -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
run_tests "$build/sanitized" "$@"
