# What pip builds: the core, as one file inside the package.
cmake_minimum_required(VERSION 3.22)
project(lobecl_python LANGUAGES C)

set(LOBECL_FILES OFF)
add_subdirectory(../.. lobecl)
install(PROGRAMS $<TARGET_FILE:lobecl_core> DESTINATION lobecl
    RENAME lobecl-core${CMAKE_SHARED_LIBRARY_SUFFIX})
install(FILES ../../LICENSE DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
