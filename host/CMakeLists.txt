find_library(MATH_LIBRARY m)

# What every internal part compiles with.
add_library(lobecl_internal INTERFACE)
target_include_directories(lobecl_internal INTERFACE . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(lobecl_internal INTERFACE LOBECL_BUILDING)
target_link_libraries(lobecl_internal INTERFACE
    ${CMAKE_DL_LIBS} $<$<BOOL:${MATH_LIBRARY}>:${MATH_LIBRARY}>)

add_library(lobecl_base OBJECT
    base/error.c base/image.c base/system_$<IF:$<BOOL:${WIN32}>,windows,posix>.c spec/roles.c)
target_link_libraries(lobecl_base PUBLIC lobecl_internal)

add_subdirectory(io)

add_library(lobecl SHARED)
target_link_libraries(lobecl PRIVATE lobecl_base lobecl_io)
target_include_directories(lobecl INTERFACE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(lobecl PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
