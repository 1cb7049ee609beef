set(system_libraries ${CMAKE_DL_LIBS})
if(UNIX)
    list(APPEND system_libraries m)
endif()
set(system_libraries ${system_libraries} PARENT_SCOPE)
# Headers only: the loader is opened at run time, and the hash is compiled in.
if(APPLE)
    find_path(OPENCL_HEADERS OpenCL/cl.h REQUIRED)
else()
    find_path(OPENCL_HEADERS CL/cl.h REQUIRED)
endif()
find_path(XXHASH_HEADERS xxhash.h REQUIRED)

# What every internal part compiles with.
add_library(lobecl_internal INTERFACE)
target_include_directories(lobecl_internal INTERFACE . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(lobecl_internal INTERFACE LOBECL_BUILDING)
target_link_libraries(lobecl_internal INTERFACE ${system_libraries})

set(system $<IF:$<BOOL:${WIN32}>,windows,posix>)
add_library(lobecl_base OBJECT
    base/error.c base/folder_${system}.c base/image.c base/memory_limits.c base/process_${system}.c
    base/system_${system}.c base/size.c base/text.c
    spec/roles.c)
target_link_libraries(lobecl_base PUBLIC lobecl_internal)

# The filters, without any file format.
set(folders analysis api cl exec graph measure methods net pipelines spec)
list(TRANSFORM folders APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE filter_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
list(REMOVE_ITEM filter_sources spec/roles.c)
add_library(lobecl_filters OBJECT ${filter_sources})
target_link_libraries(lobecl_filters PUBLIC lobecl_internal)
target_include_directories(lobecl_filters PUBLIC ${PROJECT_SOURCE_DIR}/kernels)
target_include_directories(lobecl_filters SYSTEM PUBLIC ${OPENCL_HEADERS} PRIVATE ${XXHASH_HEADERS})
target_compile_definitions(lobecl_filters PRIVATE LOBECL_VERSION="${PROJECT_VERSION}")
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/kernels
    ${PROJECT_SOURCE_DIR}/kernels/*.cl ${PROJECT_SOURCE_DIR}/kernels/*.h)
lobecl_embed(lobecl_filters lcl_kernels ${PROJECT_SOURCE_DIR}/kernels ${kernel_files})
lobecl_embed(lobecl_filters lcl_weights ${PROJECT_SOURCE_DIR}/data/weights
    fast.lobecl balanced.lobecl high.lobecl)

# lobecl_add_library(TARGET ALIAS FILE_NAME SHARED|STATIC OBJECT_LIBRARY...)
function(lobecl_add_library target alias name kind)
    add_library(${target} ${kind})
    add_library(lobecl::${alias} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${alias} OUTPUT_NAME ${name})
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    foreach(part IN LISTS ARGN)
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:${part}>)
    endforeach()
    target_link_libraries(${target} PRIVATE ${system_libraries})
    if(kind STREQUAL SHARED)
        set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
    endif()
    if(kind STREQUAL SHARED AND UNIX AND NOT APPLE)
        set(exports ${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map)
        target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
        set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
    endif()
endfunction()

lobecl_add_library(lobecl_core core lobecl-core SHARED lobecl_base lobecl_filters)
lobecl_add_library(lobecl_core_static core_static lobecl-core-static STATIC
    lobecl_base lobecl_filters)
if(LOBECL_FILES)
    add_subdirectory(io)
    add_subdirectory(job)
    lobecl_add_library(lobecl lobecl lobecl SHARED lobecl_base lobecl_filters)
    target_link_libraries(lobecl PRIVATE lobecl_io lobecl_job)
endif()
if(LOBECL_COMMAND)
    add_subdirectory(cli)
endif()
