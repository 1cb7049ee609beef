#!/usr/bin/env bash
# Makes build/windows/lobecl-VERSION-windows-x64.zip on Debian 12. Arguments go to CMake.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=data/setup.sh
source "$here/../../../data/setup.sh"
install_missing cmake dpkg-dev gcc g++-mingw-w64-x86-64-posix libstb-dev libxxhash-dev \
    libz-mingw-w64-dev make meson nasm ninja-build opencl-c-headers pkgconf zip

mkdir -p "$build/windows"
cd "$build/windows"
export WINDOWS_PREFIX=$PWD/prefix PKG_CONFIG_LIBDIR=$PWD/prefix/lib/pkgconfig PKG_CONFIG_PATH=
"$here/dependencies.sh"
build_in lobecl --toolchain "$here/toolchain.cmake" -DLOBECL_OCIO=OFF "$@"

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' lobecl/CMakeCache.txt)
name=lobecl-$version-windows-x64
rm -rf "$name" "$name.zip"
cmake --install lobecl --strip --prefix "$PWD/$name" >/dev/null
cp prefix/bin/gspawn-*.exe prefix/bin/libglib-*.dll "$name/bin"
cp prefix/bin/libglib-*.dll "$name/bin/lobecl-oidn"

cp -r prefix/licences "$name"
# These come compiled, or as headers.
for package in gcc-mingw-w64-base libstb-dev libxxhash-dev libz-mingw-w64-dev mingw-w64-common \
    opencl-c-headers; do
    cp "/usr/share/doc/$package/copyright" "$name/licences/$package.txt"
done
# Debian's files refer to these texts.
cp /usr/share/common-licenses/{Apache-2.0,GPL-3,LGPL-2.1} "$name/licences"
# The LGPL asks for GLib's source to go with its DLL.
mkdir "$name/licences/glib-source"
cp source/glib2.0_* "$here"/{dependencies.sh,libintl.h.in,meson.ini,toolchain.cmake} "$name/licences/glib-source"

zip -qr "$name.zip" "$name"
echo "$PWD/$name.zip"
