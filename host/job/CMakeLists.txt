add_library(lobecl_job OBJECT
    ../base/frames.c ../base/json.c
    batch.c beauty.c buffers.c choice.c denoise.c device.c filters.c frame_job.c hidden.c hints.c
    job.c listing.c mix.c open.c options.c outputs.c pipeline.c preset.c sequence.c single.c upsample.c
    upsample_frame.c view_transform.c worker.c)
target_include_directories(lobecl_job SYSTEM PRIVATE ${XXHASH_HEADERS})
target_link_libraries(lobecl_job PUBLIC lobecl_internal PRIVATE PkgConfig::cjson PkgConfig::glib)
