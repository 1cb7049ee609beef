find_package(JPEG REQUIRED)
find_package(OpenEXR 3.1.3 CONFIG REQUIRED) # the first with a choice of ZIP level
find_package(PNG 1.6 REQUIRED)
find_package(TIFF 4.5 REQUIRED) # the first with error handlers for each file
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(lcms2 REQUIRED IMPORTED_TARGET lcms2)
find_path(STB_HEADERS stb_image.h PATH_SUFFIXES stb REQUIRED)

add_library(lobecl_io OBJECT
    assign.c beauty.c camera.c color_space.c encoding.c exr_file.cpp exr_read.cpp exr_write.cpp
    eyes.c format.c frame.c icc.c jpeg.c layers.c lights.c load.c overlay.c pfm.c picture.c png.c
    png_color.c radiance.c recipe.c recognise.c results.c siblings.c source.c stb_image.c text.c
    tiff_decode.c tiff_file.c tiff_read.c tiff_write.c write.c)
target_include_directories(lobecl_io SYSTEM PRIVATE ${STB_HEADERS})
target_link_libraries(lobecl_io
    PUBLIC lobecl_internal
    PRIVATE JPEG::JPEG OpenEXR::OpenEXR PkgConfig::lcms2 PNG::PNG TIFF::TIFF Threads::Threads)
