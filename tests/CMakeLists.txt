find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# The interpreter that has NumPy and OpenImageIO; Debian's packages serve only Debian's own.
find_program(LOBECL_PYTHON python3 HINTS /usr/bin REQUIRED)
set(LOBECL_SHARED ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Optional folder of test data")

# Exit status 77 marks a test that skipped, after saying why.
function(lobecl_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES
        SKIP_RETURN_CODE 77 ENVIRONMENT "LOBECL_SHARED=${LOBECL_SHARED}")
endfunction()

add_subdirectory(io)
add_subdirectory(kernels)
add_subdirectory(scenes)
