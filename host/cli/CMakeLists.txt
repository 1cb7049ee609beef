find_package(PkgConfig REQUIRED)
pkg_check_modules(popt REQUIRED IMPORTED_TARGET GLOBAL popt)
find_package(ZLIB REQUIRED)

# A client like any other: of the library it sees only the public headers. It has its own copy of
# a few helpers from base/.
add_executable(lobecl_cli
    ../base/frames.c ../base/json.c ../base/paths.c ../base/system_${system}.c
    arguments.c cleanup.c console.c crash.c frames.c main.c report.c sample.c sampling_flags.c
    scoring.c setup.c
    cmd_as_oidn.c cmd_denoise.c cmd_devices.c cmd_filters.c cmd_inspect.c cmd_jitter.c
    cmd_metrics.c cmd_upsample.c
    accumulate/command.c accumulate/identity.c accumulate/numbering.c accumulate/output.c
    accumulate/states.c accumulate/survey.c
    bench/accumulate.c bench/check.c bench/command.c bench/stream.c bench/temporal.c
    bench/timing.c bench/tune.c bench/workload.c
    compare/command.c compare/footprints.c compare/output_files.c compare/page.c compare/preset.c
    compare/results.c compare/scene_results.c compare/scenes.c compare/sweep.c compare/trial.c
    compare/messages.c compare/variants.c
    compare/enlarge.c compare/figure.c compare/figure_crops.c compare/figure_latex.c
    compare/figure_svg.c compare/figure_table.c compare/folder_names.c compare/oidn.c
    compare/render.c compare/runner.c
    generate/command.c generate/completion.c generate/man_page.c
    selftest/checks.c selftest/command.c selftest/fingerprint.c selftest/subprocesses.c)
lobecl_use_utf8(lobecl_cli)
target_include_directories(lobecl_cli PRIVATE . ..)
target_include_directories(lobecl_cli SYSTEM PRIVATE ${XXHASH_HEADERS})
set_target_properties(lobecl_cli PROPERTIES OUTPUT_NAME lobecl BUILD_RPATH_USE_ORIGIN ON)
target_link_libraries(lobecl_cli PRIVATE
    lobecl PkgConfig::popt PkgConfig::cjson PkgConfig::glib ZLIB::ZLIB ${system_libraries})
lobecl_embed(lobecl_cli sample_files ${PROJECT_SOURCE_DIR}/data/samples
    studio.exr studio.reference.exr studio.json)
lobecl_embed(lobecl_cli selftest_answers ${PROJECT_SOURCE_DIR}/data/samples selftest.json)
lobecl_embed(lobecl_cli compare_page ${CMAKE_CURRENT_SOURCE_DIR}/compare/page
    head.html body.html page.css common.js pictures.js viewer.js sheets.js plots.js tables.js main.js)
