find_package(OpenEXR 3.1 CONFIG REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(TIFF 4.5 REQUIRED) # the first with error handlers for each file
find_package(Threads REQUIRED)

add_library(lobecl_io OBJECT
    camera.c exr.cpp format.c frame.c layers.c load.c pfm.c picture.c png.c recipe.c recognise.c
    source.c text.c tiff_decode.c tiff_file.c tiff_read.c tiff_write.c write.c)
target_link_libraries(lobecl_io
    PUBLIC lobecl_internal
    PRIVATE OpenEXR::OpenEXR PNG::PNG TIFF::TIFF Threads::Threads)
