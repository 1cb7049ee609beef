# The drop-in holds its own copy of the core, so that this one file can replace a program's library.
add_library(lobecl_oidn SHARED
    buffer.c contexts.c denoise.c device.c encoding.c errors.c filter.c images.c interop.c
    parameters.c physical.c queue.c raw_guides.c threads_${system}.c)
target_include_directories(lobecl_oidn PRIVATE ..)
target_include_directories(lobecl_oidn SYSTEM PRIVATE ${XXHASH_HEADERS})
target_link_libraries(lobecl_oidn PRIVATE lobecl_core_static)

# As when installed, the folder lies beside liblobecl, which is how `lobecl as-oidn` finds it.
set(folder $<TARGET_FILE_DIR:lobecl_core>/lobecl-oidn)
set_target_properties(lobecl_oidn PROPERTIES
    OUTPUT_NAME OpenImageDenoise DEFINE_SYMBOL LOBECL_OIDN_BUILDING
    LIBRARY_OUTPUT_DIRECTORY ${folder} RUNTIME_OUTPUT_DIRECTORY ${folder})
if(WIN32)
    set_target_properties(lobecl_oidn PROPERTIES PREFIX "")
else()
    find_package(Threads REQUIRED)
    target_link_libraries(lobecl_oidn PRIVATE Threads::Threads)
    # The file behind the soname has a name that none of Intel's has.
    set_target_properties(lobecl_oidn PROPERTIES
        SOVERSION 2 VERSION 2.lobecl MACHO_CURRENT_VERSION 2.5.1)
endif()
if(APPLE)
    target_link_options(lobecl_oidn PRIVATE LINKER:-exported_symbol,_oidn*)
elseif(UNIX)
    # Its contexts last as long as the process, so it is never unloaded.
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(lobecl_oidn PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
    set_target_properties(lobecl_oidn PROPERTIES LINK_DEPENDS ${exports})
endif()

if(NOT LOBECL_COMMAND)
    return()
endif()

# It holds the codecs, and so needs no file of ours from outside its folder.
add_executable(lobecl_oidn_command command.c)
lobecl_use_utf8(lobecl_oidn_command)
target_link_libraries(lobecl_oidn_command PRIVATE
    lobecl_oidn lobecl_base lobecl_io PkgConfig::glib PkgConfig::popt)
set_target_properties(lobecl_oidn_command PROPERTIES
    OUTPUT_NAME oidnDenoise RUNTIME_OUTPUT_DIRECTORY ${folder} BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH $<IF:$<BOOL:${APPLE}>,@loader_path,$ORIGIN> INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(lobecl_cli lobecl_oidn_command)
