add_executable(io_probe probe.c)
target_link_libraries(io_probe PRIVATE lobecl_base lobecl_io)
foreach(name camera collection color errors exr jpeg passes radiance rasters siblings write)
    lobecl_add_test(io.${name}
        ${LOBECL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py $<TARGET_FILE:io_probe>)
endforeach()

add_executable(io_calls test_calls.c)
target_link_libraries(io_calls PRIVATE lobecl_base lobecl_io PkgConfig::cmocka)
lobecl_add_test(io.calls io_calls)

add_executable(io_fuzz_probe fuzz_probe.c)
target_link_libraries(io_fuzz_probe PRIVATE lobecl)
target_include_directories(io_fuzz_probe SYSTEM PRIVATE ${XXHASH_HEADERS})
lobecl_add_test(io.fuzz
    ${LOBECL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_fuzz.py $<TARGET_FILE:io_fuzz_probe>)
