find_package(PkgConfig REQUIRED)
pkg_check_modules(popt REQUIRED IMPORTED_TARGET popt)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)

# A client like any other: it sees only the public headers.
add_executable(lobecl_cli
    arguments.c bench_accumulate.c bench_filter.c bench_frame.c bench_upsample.c camera_file.c
    cmd_accumulate.c cmd_bench.c cmd_denoise.c cmd_devices.c cmd_inspect.c cmd_jitter.c
    cmd_upsample.c console.c filtering.c hints.c main.c numbering.c paths.c render.c report.c
    sampling_flags.c subframe_output.c subframe_states.c subframe_survey.c)
set_target_properties(lobecl_cli PROPERTIES OUTPUT_NAME lobecl BUILD_RPATH_USE_ORIGIN ON)
target_link_libraries(lobecl_cli PRIVATE
    lobecl PkgConfig::popt PkgConfig::cjson $<$<BOOL:${MATH_LIBRARY}>:${MATH_LIBRARY}>)
lobecl_embed(lobecl_cli bench_sample ${PROJECT_SOURCE_DIR}/data/samples
    studio.exr studio.reference.exr studio.json)
target_include_directories(lobecl_cli SYSTEM PRIVATE ${XXHASH_HEADERS})
