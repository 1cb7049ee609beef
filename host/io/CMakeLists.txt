option(LOBECL_OCIO "Apply view transforms to PNG files (needs OpenColorIO)" ON)

find_package(JPEG REQUIRED)
find_package(OpenEXR 3.1.3 CONFIG REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(TIFF 4.5 REQUIRED) # the first with error handlers for each file
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET GLOBAL libcjson)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.70)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(lcms2 REQUIRED IMPORTED_TARGET lcms2)
find_path(STB_HEADERS stb_image.h PATH_SUFFIXES stb REQUIRED)

add_library(lobecl_io OBJECT
    ../base/paths.c parallel.c text.c
    codecs/color_space.c codecs/exr_file.cpp codecs/exr_part.cpp codecs/exr_read.cpp
    codecs/exr_write.cpp codecs/exr_zip.c codecs/eyes.c codecs/format.c codecs/icc.c
    codecs/image_file.c codecs/jpeg.c codecs/output.c codecs/pfm.c codecs/png.c codecs/png_color.c
    codecs/radiance.c codecs/rows.c codecs/samples.c codecs/source.c codecs/stb_image.c
    codecs/tiff_decode.c codecs/tiff_file.c codecs/tiff_read.c codecs/tiff_write.c
    codecs/view_transform.c
    passes/assign.c passes/camera.c passes/denoised.c passes/encoding.c passes/formula.c
    passes/frame.c passes/layers.c passes/lights.c passes/load.c passes/open.c passes/pass.c
    passes/recognise.c passes/results.c passes/siblings.c passes/tints.c
    passes/write.c)
target_include_directories(lobecl_io SYSTEM PRIVATE ${STB_HEADERS})
# A static libtiff must come before the libjpeg and zlib that it calls.
target_link_libraries(lobecl_io
    PUBLIC lobecl_internal
    PRIVATE TIFF::TIFF JPEG::JPEG OpenEXR::OpenEXR PkgConfig::deflate PkgConfig::glib
            PkgConfig::isal PkgConfig::lcms2 PNG::PNG Threads::Threads)

if(LOBECL_OCIO)
    pkg_check_modules(ocio REQUIRED IMPORTED_TARGET OpenColorIO>=2.1)
    target_sources(lobecl_io PRIVATE codecs/ocio.cpp)
    target_link_libraries(lobecl_io PRIVATE PkgConfig::ocio)
else()
    target_sources(lobecl_io PRIVATE codecs/ocio_absent.c)
endif()
