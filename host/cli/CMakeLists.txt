find_package(PkgConfig REQUIRED)
pkg_check_modules(popt REQUIRED IMPORTED_TARGET popt)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0>=2.70)
find_package(ZLIB REQUIRED)

# A client like any other: it sees only the public headers.
add_executable(lobecl_cli
    arguments.c camera_file.c camera_flags.c
    cmd_accumulate.c cmd_bench.c cmd_compare.c cmd_denoise.c cmd_devices.c cmd_filters.c
    cmd_inspect.c cmd_jitter.c cmd_metrics.c cmd_selftest.c cmd_upsample.c console.c filtering.c
    hints.c interruption.c json_file.c listing.c main.c outputs.c paths.c recipe.c render.c
    report.c sample.c sampling_flags.c scoring.c
    accumulate/identity.c accumulate/numbering.c accumulate/output.c accumulate/states.c
    accumulate/survey.c
    bench/accumulate.c bench/check.c bench/stream.c bench/subject.c bench/timing.c bench/tune.c
    compare/drafts.c compare/footprints.c compare/gallery.c compare/page.c compare/results.c
    compare/scenes.c compare/sweep.c compare/trial.c compare/variants.c
    denoise/catcher.c denoise/shot.c denoise/view.c
    selftest/checks.c selftest/children.c selftest/sketch.c
    sequence/frames.c sequence/lane.c sequence/parcels.c sequence/sequence.c
    sequence/view_layer.c)
target_include_directories(lobecl_cli PRIVATE .)
set_target_properties(lobecl_cli PROPERTIES OUTPUT_NAME lobecl BUILD_RPATH_USE_ORIGIN ON)
target_link_libraries(lobecl_cli PRIVATE
    lobecl PkgConfig::popt PkgConfig::cjson PkgConfig::glib ZLIB::ZLIB
    ${system_libraries})
lobecl_embed(lobecl_cli sample_files ${PROJECT_SOURCE_DIR}/data/samples
    studio.exr studio.reference.exr studio.json)
lobecl_embed(lobecl_cli selftest_answers ${PROJECT_SOURCE_DIR}/data/samples selftest.json)
lobecl_embed(lobecl_cli compare_page ${CMAKE_CURRENT_SOURCE_DIR}/compare/page
    head.html body.html page.css common.js pictures.js viewer.js sheets.js plots.js tables.js main.js)
target_include_directories(lobecl_cli SYSTEM PRIVATE ${XXHASH_HEADERS})
target_sources(lobecl_cli PRIVATE cmd_generate.c crash.c generate/completion.c generate/man_page.c)
