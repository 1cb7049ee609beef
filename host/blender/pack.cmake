# cmake [-DPROGRAM=FILE] [-DOUTPUT=FILE] -P host/blender/pack.cmake
# Packs the add-on into a zip, with the command and its libraries. Without PROGRAM, it first builds
# the command. For a cross-compiled one, -DNEEDED lists its libraries, and -DLICENCES names a
# folder to pack with them.
cmake_minimum_required(VERSION 3.22)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../..)

if(NOT PROGRAM)
    execute_process(COMMAND ${CMAKE_COMMAND} -S ${root} -B ${root}build COMMAND_ERROR_IS_FATAL ANY)
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
        ${CMAKE_COMMAND} --build ${root}build --config Release --target lobecl_cli -j ${cores})
    find_program(built lobecl PATHS ${root}build/bin PATH_SUFFIXES Release NO_DEFAULT_PATH REQUIRED)
    set(PROGRAM ${built})
endif()
if(NOT OUTPUT)
    set(OUTPUT ${root}build/lobecl-blender.zip)
endif()
file(REAL_PATH ${PROGRAM} PROGRAM)
cmake_path(ABSOLUTE_PATH OUTPUT)

# The system's own libraries stay out. An OpenCL driver runs in the same process, and may need
# newer versions of them than this machine has.
if(NOT NEEDED)
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${PROGRAM} RESOLVED_DEPENDENCIES_VAR NEEDED
        PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+|z)\\.so"
            "^(api|ext)-ms-" "^/usr/lib/" "^/System/"
        POST_EXCLUDE_REGEXES "[/\\][Ss]ystem32[/\\]")
endif()

set(staging ${OUTPUT}.staging)
set(add_on ${staging}/lobecl_denoise)
file(REMOVE_RECURSE ${staging})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/lobecl_denoise DESTINATION ${staging}
    PATTERN __pycache__ EXCLUDE)
file(COPY ${root}LICENSE ${LICENCES} DESTINATION ${add_on})
file(MAKE_DIRECTORY ${add_on}/native)
foreach(path IN LISTS PROGRAM NEEDED)
    # Blender unpacks no symbolic links, so each file goes in under the name that is linked to.
    cmake_path(GET path FILENAME name)
    file(COPY_FILE ${path} ${add_on}/native/${name})
endforeach()
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${OUTPUT} --format=zip lobecl_denoise
    WORKING_DIRECTORY ${staging} COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${staging})
message(STATUS "The add-on is ${OUTPUT}")
