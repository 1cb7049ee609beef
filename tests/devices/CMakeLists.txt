# The mock is found as Linux's loaders find drivers.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

add_library(mock_driver MODULE mock_platform.c mock_programs.c mock_work.c)
target_include_directories(mock_driver SYSTEM PRIVATE ${OPENCL_HEADERS})
set(mock_vendors ${CMAKE_CURRENT_BINARY_DIR}/vendors)
file(GENERATE OUTPUT ${mock_vendors}/mock.icd CONTENT "$<TARGET_FILE:mock_driver>\n")

# A library without OpenCL's functions, which tests copy under other libraries' names.
add_library(empty_library MODULE empty_library.c)

add_executable(devices_contexts test_contexts.c)
target_link_libraries(devices_contexts PRIVATE api_fixture)
lobecl_add_test(devices.contexts devices_contexts)
set_property(TEST devices.contexts APPEND PROPERTY ENVIRONMENT OCL_ICD_VENDORS=${mock_vendors})

find_package(Threads REQUIRED)
add_executable(devices_processes test_processes.c)
target_link_libraries(devices_processes PRIVATE api_fixture Threads::Threads)
lobecl_add_test(devices.processes devices_processes)
# PoCL's LLVM replaces a thread's signal stack, which ASan then fails to unmap when the thread ends.
set_property(TEST devices.processes APPEND PROPERTY ENVIRONMENT_MODIFICATION
    ASAN_OPTIONS=string_append::use_sigaltstack=0)

add_executable(devices_cgroups test_cgroups.c ${PROJECT_SOURCE_DIR}/host/base/memory_limits.c)
target_link_libraries(devices_cgroups PRIVATE lobecl_internal PkgConfig::cmocka)
lobecl_add_test(devices.cgroups devices_cgroups ${CMAKE_CURRENT_SOURCE_DIR}/cgroups)

foreach(name advice amd cache choice failures intel memory quirks selftest)
    lobecl_add_command_test(devices ${name})
    set_property(TEST devices.${name} APPEND PROPERTY ENVIRONMENT
        MOCK_DRIVER=$<TARGET_FILE:mock_driver> EMPTY_LIBRARY=$<TARGET_FILE:empty_library>)
endforeach()
