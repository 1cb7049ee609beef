lobecl_add_test(furnished_scenes ${LOBECL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_furnished.py)
set_property(TEST furnished_scenes APPEND PROPERTY ENVIRONMENT_MODIFICATION
    PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/build/oracles)
# Left alone, Dr.Jit may take the older LLVM that PoCL brings.
find_library(LOBECL_LLVM NAMES LLVM-19 LLVM-18 LLVM-17)
if(LOBECL_LLVM)
    set_property(TEST furnished_scenes APPEND PROPERTY ENVIRONMENT DRJIT_LIBLLVM_PATH=${LOBECL_LLVM})
endif()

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
