find_package(JPEG REQUIRED)
find_package(OpenEXR 3.1.3 CONFIG REQUIRED) # the first with a choice of ZIP level
find_package(PNG 1.6 REQUIRED)
find_package(TIFF 4.5 REQUIRED) # the first with error handlers for each file
find_package(Threads REQUIRED)

add_library(lobecl_io OBJECT
    assign.c beauty.c camera.c encoding.c exr_file.cpp exr_read.cpp exr_write.cpp eyes.c format.c
    frame.c jpeg.c layers.c lights.c load.c overlay.c pfm.c picture.c png.c recipe.c recognise.c
    results.c siblings.c source.c text.c tiff_decode.c tiff_file.c tiff_read.c tiff_write.c write.c)
target_link_libraries(lobecl_io
    PUBLIC lobecl_internal
    PRIVATE JPEG::JPEG OpenEXR::OpenEXR PNG::PNG TIFF::TIFF Threads::Threads)
