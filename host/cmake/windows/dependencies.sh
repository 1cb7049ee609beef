#!/usr/bin/env bash
# Cross-compiles the libraries that lobecl needs, from Debian 12's source packages, into
# $WINDOWS_PREFIX. build.sh runs this in its work folder. A library is built only once.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
work=$PWD prefix=$WINDOWS_PREFIX target=x86_64-w64-mingw32
export CC=$target-gcc-posix AR=$target-ar CFLAGS=-O2

# The versions are upstream's. Debian's archive keeps only its latest revision of each.
packages=(libjpeg-turbo=2.1.5 libpng1.6=1.6.39 libdeflate=1.14 tiff=4.5.0 lcms2=2.14
    libisal=2.30.0 cjson=1.7.15 popt=1.19+dfsg pcre2=10.42 glib2.0=2.74.6 imath=3.1.6 openexr=3.1.5)

fail() {
    echo "error: $1" >&2
    exit 1
}

# With lists of its own, apt needs no root, and no deb-src line in the system's settings.
apt_get() {
    apt-get -qq -o Dir::Etc::SourceList="$work/apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$work/apt/lists" -o Dir::Cache="$work/apt" "$@"
}

fetch() {
    if [ ! -e apt/updated ]; then
        # shellcheck disable=SC2016 # apt fills these in
        apt-get indextargets --format 'deb-src $(REPO_URI) bookworm main' \
            'Origin: Debian' 'Codename: bookworm' 'Identifier: Packages' | sort -u >apt/sources.list
        [ -s apt/sources.list ] || fail "apt knows no mirror of Debian 12: run apt-get update"
        apt_get update
        touch apt/updated
    fi
    (cd source && apt_get source --only-source "$1")
}

with_cmake() {
    cmake -B cross -G Ninja --toolchain "$here/toolchain.cmake" -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" \
        -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
    ninja -C cross install
}

# static_library NAME ARGUMENT...: compiles C files in a new folder below the current one.
static_library() {
    mkdir -p cross
    (cd cross && $CC -O2 -c "${@:2}" && $AR rcs "$prefix/lib/lib$1.a" ./*.o)
}

# describe MODULE VERSION LIBRARY [CFLAGS]: what pkg-config says of a library that is copied by hand.
describe() {
    printf 'Name: %s\nDescription: %s\nVersion: %s\nLibs: -L%s/lib -l%s\nCflags: -I%s/include %s\n' \
        "$1" "$1" "$2" "$prefix" "$3" "$prefix" "${4-}" >"$prefix/lib/pkgconfig/$1.pc"
}

# Only libglib is built, and as a DLL, which its licence lets users replace.
build_glib() {
    cp "$here/libintl.h.in" "$prefix/include/libintl.h"
    # Meson insists on finding these two, though libglib calls neither.
    echo 'void ngettext(void) {} void bind_textdomain_codeset(void) {}' >intl.c
    static_library intl ../intl.c
    describe libffi 3.4 intl
    local files=(libglib-2.0-0.dll gspawn-win64-helper.exe gspawn-win64-helper-console.exe)
    meson setup meson --cross-file "$here/meson.ini" --buildtype plain --wrap-mode nodownload \
        -D{c,cpp}_args="-O2 -I$prefix/include" \
        -D{c,cpp}_link_args="-static-libgcc -L$prefix/lib -lintl" \
        -Dtests=false -Dnls=disabled -Dglib_debug=disabled
    ninja -C meson "${files[@]/#/glib/}"
    cp "${files[@]/#/meson/glib/}" "$prefix/bin"
    cp meson/glib/libglib-2.0.dll.a "$prefix/lib"
    cp --parents glib/*.h glib/deprecated/*.h "$prefix/include"
    cp glib/glib.h meson/glib/glibconfig.h "$prefix/include"
    describe glib-2.0 "$1" glib-2.0.dll
}

# build NAME VERSION, in the folder of its source.
build() {
    case $1 in
    libjpeg-turbo) with_cmake -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF ;;
    libpng1.6) with_cmake -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF ;;
    tiff) with_cmake -Dtiff-{tools,tests,contrib,docs}=OFF -D{cxx,libdeflate}=OFF ;;
    pcre2) with_cmake -DPCRE2_BUILD_{PCRE2GREP,TESTS}=OFF ;;
    imath) with_cmake ;;
    openexr) with_cmake -DOPENEXR_{BUILD_TOOLS,INSTALL_TOOLS,INSTALL_EXAMPLES}=OFF ;;
    glib2.0) build_glib "$2" ;;
    libdeflate)
        static_library deflate -I.. "$PWD"/lib/*.c "$PWD"/lib/x86/*.c
        cp libdeflate.h "$prefix/include"
        describe libdeflate "$2" deflate
        ;;
    lcms2)
        static_library lcms2 -I../include "$PWD"/src/*.c
        cp include/lcms2.h "$prefix/include"
        describe lcms2 "$2" lcms2
        ;;
    libisal)
        make -f Makefile.unx -j"$(nproc)" arch=mingw host_cpu=x86_64 units=igzip CC=$CC AS=nasm lib
        cp bin/isa-l.a "$prefix/lib/libisal.a"
        install -Dt "$prefix/include/isa-l" include/*.h
        describe libisal "$2" isal
        ;;
    cjson)
        static_library cjson -DCJSON_HIDE_SYMBOLS ../cJSON.c
        install -Dt "$prefix/include/cjson" cJSON.h
        describe libcjson "$2" cjson "-I$prefix/include/cjson -DCJSON_HIDE_SYMBOLS"
        ;;
    popt)
        # Windows has neither this header nor user IDs, and popt works without them.
        mkdir -p sys && touch sys/ioctl.h
        static_library popt -I.. -DPACKAGE='"popt"' -DPOPT_SYSCONFDIR='""' -DHAVE_STRERROR \
            -DHAVE_STDALIGN_H -D'getuid()=0' -D'geteuid()=0' -D'getgid()=0' -D'getegid()=0' \
            "$PWD"/src/popt*.c
        cp src/popt.h "$prefix/include"
        describe popt "$2" popt
        ;;
    esac
}

[[ $work != *[[:space:]]* ]] || fail "compilers' flags cannot hold the space in $work"
trap 'fail "the last step failed"' ERR
mkdir -p apt/lists/partial source "$prefix"/{bin,include,lib/pkgconfig,licences}
cp -r /usr/include/{CL,stb,xxhash.h} "$prefix/include"
cp /usr/$target/lib/libz.a "$prefix/lib"
describe zlib 1.2 z
for package in "${packages[@]}"; do
    name=${package%=*} version=${package#*=}
    folder=source/$name-$version
    [ ! -e "$prefix/licences/$name.txt" ] || continue
    [ -d "$folder" ] || fetch "$name"
    [ -d "$folder" ] || fail "Debian's $name is no longer version $version"
    echo "Building $name $version, with a log in $work/$folder.log"
    (cd "$folder" && build "$name" "$version") >"$folder.log" 2>&1
    # Written last, as it also marks the library as built.
    {
        head -n 1 "$folder/debian/changelog"
        find "$folder" -maxdepth 1 -xtype f -regex '.*/\(COPYING\|LICEN[CS]E\(.md\)?\|README.ijg\)' \
            -exec cat {} +
        cat "$folder/debian/copyright"
    } >"$prefix/licences/$name.txt"
done
