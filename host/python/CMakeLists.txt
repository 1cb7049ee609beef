# What pip builds: the library and the command, inside the package. With LOBECL_FILES off, it is the
# core alone, which needs no codec.
cmake_minimum_required(VERSION 3.22)
project(lobecl_python LANGUAGES C)

option(LOBECL_FILES "Add the functions on files, and the command" ON)
set(LOBECL_COMMAND ${LOBECL_FILES} CACHE BOOL "")
add_subdirectory(../.. lobecl)

# A wheel cannot hold symbolic links, so the library goes in as one file.
set(library $<IF:$<BOOL:${LOBECL_FILES}>,lobecl,lobecl_core>)
set(unused lobecl_core_static)
if(LOBECL_FILES)
    list(APPEND unused lobecl_core)
    set(origin $<IF:$<BOOL:${APPLE}>,@loader_path,$ORIGIN>)
    set_target_properties(lobecl_cli PROPERTIES
        INSTALL_RPATH ${origin} INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
    install(TARGETS lobecl_cli DESTINATION lobecl/native)
endif()
set_target_properties(${unused} PROPERTIES EXCLUDE_FROM_ALL ON)
if(WIN32)
    install(PROGRAMS $<TARGET_FILE:${library}> DESTINATION lobecl/native)
else()
    install(PROGRAMS $<TARGET_FILE:${library}> DESTINATION lobecl/native
        RENAME $<TARGET_SONAME_FILE_NAME:${library}>)
endif()
install(FILES ../../LICENSE DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
