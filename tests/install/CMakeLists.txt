lobecl_add_command_test(install generate)

# These make plain builds of their own, since programs without ASan cannot load a sanitized library.
foreach(name core installed subproject)
    lobecl_add_command_test(install ${name})
    set_property(TEST install.${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
        CMAKE=set:${CMAKE_COMMAND} CPACK=set:${CMAKE_CPACK_COMMAND}
        CMAKE_GENERATOR=set:${CMAKE_GENERATOR})
    set_tests_properties(install.${name} PROPERTIES PROCESSORS 2)
endforeach()

# Gives clang-tidy the flags for this file.
add_executable(install_consumer EXCLUDE_FROM_ALL consumer/main.c)
target_link_libraries(install_consumer PRIVATE lobecl::lobecl)

set(LOBECL_WINDOWS_ZIP "" CACHE FILEPATH "From host/cmake/windows/build.sh; adds a test under Wine")
if(LOBECL_WINDOWS_ZIP)
    lobecl_add_command_test(install wine)
    set_property(TEST install.wine APPEND PROPERTY ENVIRONMENT_MODIFICATION
        LOBECL_WINDOWS_ZIP=set:${LOBECL_WINDOWS_ZIP})
endif()
