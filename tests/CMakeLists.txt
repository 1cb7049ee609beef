find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# The interpreter that has NumPy and OpenImageIO; Debian's packages serve only Debian's own.
find_program(LOBECL_PYTHON python3 HINTS /usr/bin REQUIRED)
set(LOBECL_SHARED ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Optional folder of test data")

# Tests share the kernels that they build, and leave the user's caches alone. PoCL's compiler
# allocates so much that ASan's default quarantine and stack depth slow it badly, and NVIDIA's
# driver maps memory in ASan's shadow gap.
set(test_environment
    LOBECL_SHARED=${LOBECL_SHARED}
    LOBECL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/lobecl
    POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/pocl
    ASAN_OPTIONS=quarantine_size_mb=16:malloc_context_size=6:protect_shadow_gap=0:intercept_tls_get_addr=0
    LSAN_OPTIONS=print_suppressions=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/driver_leaks.txt')

# The quick tier: tests that need few packages, and that build few kernels besides the default ones.
set(quick_tests
    "api\\.(arguments|example|inputs|interop|lobecl_.*|options|symbols)"
    "cli\\.(color|denoise|errors|inspect|layers|mix|names|outputs|passes|sequence|stereo)"
    "devices\\.(advice|cgroups|choice|contexts|processes)"
    "io\\.(calls|camera|color|errors|exr|jpeg|passes|radiance|rasters|siblings|write)"
    "kernels\\.(analysis|formulas|graphs|models|shadows|twins|units|wrong_guides)"
    "lint\\.dependencies"
    "oidn\\.(as_oidn|objects)")
list(JOIN quick_tests | quick_tests)

# Exit status 77 marks a test that skipped, after saying why.
function(lobecl_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${test_environment}")
    if(name MATCHES "^(${quick_tests})$")
        set_tests_properties(${name} PROPERTIES LABELS quick)
    endif()
endfunction()

# Runs test_NAME.py of the current folder on the command, with the modules of cli/ and io/.
function(lobecl_add_command_test group name)
    lobecl_add_test(${group}.${name}
        ${LOBECL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py $<TARGET_FILE:lobecl_cli>)
    set_property(TEST ${group}.${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
        PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/tests/cli
        PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/tests/io)
endfunction()

add_subdirectory(lint)
add_subdirectory(api)
add_subdirectory(blender)
add_subdirectory(cli)
add_subdirectory(devices)
add_subdirectory(install)
add_subdirectory(io)
add_subdirectory(kernels)
add_subdirectory(oidn)
add_subdirectory(python)
add_subdirectory(scenes)
add_subdirectory(train)
