if(NOT TARGET lobecl_tracer)
    return()
endif()

add_executable(test_tracer test_tracer.c)
target_link_libraries(test_tracer PRIVATE lobecl_tracer PkgConfig::cmocka)
lobecl_add_test(tracer_laws test_tracer)
lobecl_add_test(tracer_command
    ${LOBECL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_command.py $<TARGET_FILE:lobecl-trace>)
lobecl_add_test(example lobecl-example example.png)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "lobe filter; 1843 of 36864 pixels"
    FAIL_REGULAR_EXPRESSION "cannot write|Sanitizer")
