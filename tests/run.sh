#!/usr/bin/env bash
# Installs what is missing, builds with ASan and UBSan, and runs lint and every test through ctest.
# Arguments go to ctest: `tests/run.sh -R lint` only lints.
set -euo pipefail
# shellcheck source=data/setup.sh
source "$(dirname "$(readlink -f "$0")")/../data/setup.sh"

test_packages=(
    'clang-format-14|clang-format' 'clang-tidy-14|clang-tidy' shellcheck
    libcmocka-dev locales ocl-icd-opencl-dev oclgrind
    python3-numpy python3-openimageio python3-venv
)
if [[ -d $root/../shared ]]; then
    test_packages+=(python3-skimage) # for its scoring tool
else
    echo "There is no ../shared, so the tests on other programs' files and real renders will skip."
fi
install_missing "${build_packages[@]}" "${test_packages[@]}"

linters=$build/linters
if ! cmp -s "$root/tests/lint/requirements.txt" "$linters/requirements.txt"; then
    /usr/bin/python3 -m venv --clear "$linters"
    "$linters/bin/pip" install --quiet --no-compile -r "$root/tests/lint/requirements.txt"
    cp "$root/tests/lint/requirements.txt" "$linters"
fi

build_in "$build/sanitized" -DLOBECL_TESTS=ON -DLOBECL_SANITIZE=ON -DLOBECL_LINTERS="$linters" \
    -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
exec ctest --test-dir "$build/sanitized" --parallel "$(nproc)" --output-on-failure \
    --no-tests=error "$@"
