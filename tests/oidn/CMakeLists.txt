set(LOBECL_OIDN_TOOLS ${PROJECT_SOURCE_DIR}/build/oidn/bin
    CACHE PATH "Optional folder with Intel's oidnTest and oidnBenchmark")

find_package(Threads REQUIRED)
add_library(oidn_fixture STATIC fixture.c)
target_include_directories(oidn_fixture PUBLIC ${PROJECT_SOURCE_DIR}/host)
target_link_libraries(oidn_fixture PUBLIC
    lobecl_oidn PkgConfig::cmocka Threads::Threads ${system_libraries})
foreach(name objects pictures runs)
    add_executable(oidn_${name} test_${name}.c)
    target_link_libraries(oidn_${name} PRIVATE oidn_fixture)
    lobecl_add_test(oidn.${name} oidn_${name})
endforeach()
target_link_libraries(oidn_pictures PRIVATE lobecl_core_static)

# lobecl_add_oidn_test(NAME SCRIPT ARGUMENT...)
function(lobecl_add_oidn_test name script)
    lobecl_add_test(oidn.${name} ${LOBECL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_property(TEST oidn.${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
        PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/tests/cli
        PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/tests/install
        PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/tests/io
        CMAKE=set:${CMAKE_COMMAND} CMAKE_GENERATOR=set:${CMAKE_GENERATOR}
        LOBECL_OIDN_TOOLS=set:${LOBECL_OIDN_TOOLS} LOBECL_BPY_PYTHON=set:${LOBECL_BPY_PYTHON})
endfunction()

lobecl_add_oidn_test(command test_command.py $<TARGET_FILE:lobecl_oidn_command>)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

set(command $<TARGET_FILE:lobecl_cli>)
if(LOBECL_SANITIZE)
    # Programs without ASan cannot load a sanitized library.
    lobecl_add_oidn_test(plain_build plain_build.py ${command} ${PROJECT_BINARY_DIR}/plain)
    set_tests_properties(oidn.plain_build PROPERTIES FIXTURES_SETUP plain_build PROCESSORS 2)
    set(command ${PROJECT_BINARY_DIR}/plain/bin/lobecl)
endif()
lobecl_add_oidn_test(as_oidn test_as_oidn.py ${command})
lobecl_add_oidn_test(intel test_programs.py ${command} Intel)
lobecl_add_oidn_test(blender test_programs.py ${command} Blender)
set_tests_properties(oidn.as_oidn oidn.intel oidn.blender PROPERTIES FIXTURES_REQUIRED plain_build)
