add_executable(io_probe probe.c)
target_link_libraries(io_probe PRIVATE lobecl_base lobecl_io)
foreach(name camera collection errors exr passes rasters write)
    lobecl_add_test(io.${name}
        ${LOBECL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py $<TARGET_FILE:io_probe>)
endforeach()

add_executable(io_calls test_calls.c)
target_link_libraries(io_calls PRIVATE lobecl_base lobecl_io PkgConfig::cmocka)
lobecl_add_test(io.calls io_calls)
