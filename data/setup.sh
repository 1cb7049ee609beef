# shellcheck shell=bash disable=SC2034
# Installing and building on Debian and Ubuntu. data/demo.sh and tests/run.sh source this file.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

# "a|b" is met by either package, and the first that apt knows is installed.
build_packages=(
    gcc g++ cmake ninja-build pkgconf
    libcjson-dev libdeflate-dev libglib2.0-dev libisal-dev libjpeg-dev liblcms2-dev libopenexr-dev
    libopencolorio-dev libpng-dev libpopt-dev libstb-dev libtiff-dev libxxhash-dev zlib1g-dev
    opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd
)

is_installed() {
    local package
    for package in ${1//|/ }; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null) =~ \
            (^| )installed ]] && return
    done
    return 1
}

install_missing() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "This script needs Debian or Ubuntu. Elsewhere, install the likes of these and use" \
            "CMake: ${*%%|*}" >&2
        exit 1
    fi
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        as_root=(sudo)
        if ! command -v sudo >/dev/null || ! sudo true; then
            echo "Packages are missing. Run this as root, then try again:" >&2
            echo "    apt-get update && apt-get satisfy$(printf " '%s'" "${missing[@]}")" >&2
            exit 1
        fi
    fi
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have every package.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get satisfy -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# build_in FOLDER [CMAKE_OPTION...]
build_in() {
    # As a default, the generator leaves alone a folder that was configured with another.
    CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$@" --log-level=WARNING
    cmake --build "$1" --parallel "$(nproc)"
}
