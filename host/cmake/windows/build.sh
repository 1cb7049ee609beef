#!/usr/bin/env bash
# Makes lobecl-VERSION-windows-x64.zip and the add-on for Blender in build/windows, on Debian 12.
# Arguments go to CMake. $WINDOWS_DEPENDENCIES may name another folder to keep the dependencies in.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=data/setup.sh
source "$here/../../../data/setup.sh"
install_missing cmake dpkg-dev gcc g++-mingw-w64-x86-64-posix libstb-dev libxxhash-dev \
    libz-mingw-w64-dev make meson nasm ninja-build opencl-c-headers pkgconf zip

dependencies=$(realpath -m "${WINDOWS_DEPENDENCIES:-$build/windows}")
prefix=$dependencies/prefix
mkdir -p "$build/windows" "$dependencies"
export WINDOWS_PREFIX=$prefix PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH=
(cd "$dependencies" && "$here/dependencies.sh")
cd "$build/windows"
build_in lobecl --toolchain "$here/toolchain.cmake" -DLOBECL_OCIO=OFF "$@"

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' lobecl/CMakeCache.txt)
name=lobecl-$version-windows-x64
rm -rf "$name" "$name.zip"
cmake --install lobecl --strip --prefix "$PWD/$name" >/dev/null
cp "$prefix"/bin/gspawn-*.exe "$prefix"/bin/libglib-*.dll "$name/bin"
cp "$prefix"/bin/libglib-*.dll "$name/bin/lobecl-oidn"

cp -r "$prefix"/licences "$name"
# These come compiled, or as headers.
for package in gcc-mingw-w64-base libstb-dev libxxhash-dev libz-mingw-w64-dev mingw-w64-common \
    opencl-c-headers; do
    cp "/usr/share/doc/$package/copyright" "$name/licences/$package.txt"
done
# Debian's files refer to these texts.
cp /usr/share/common-licenses/{Apache-2.0,GPL-3,LGPL-2.1} "$name/licences"
# The LGPL asks for GLib's source to go with its DLL.
mkdir "$name/licences/glib-source"
cp "$dependencies"/source/glib2.0_* "$here"/{dependencies.sh,libintl.h.in,meson.ini,toolchain.cmake} \
    "$name/licences/glib-source"

zip -qr "$name.zip" "$name"
echo "$PWD/$name.zip"
cmake -DPROGRAM="$name/bin/lobecl.exe" -DLICENCES="$PWD/$name/licences" \
    -DNEEDED="$PWD/$name/bin/liblobecl.dll;$prefix/bin/libglib-2.0-0.dll" \
    -DOUTPUT=lobecl-blender-windows.zip -P "$root/host/blender/pack.cmake"
