if(NOT TARGET lobecl_fit)
    return()
endif()

lobecl_add_command_test(train scripts)
set_property(TEST train.scripts APPEND PROPERTY ENVIRONMENT LOBECL_FIT=$<TARGET_FILE:lobecl_fit>)
if(LOBECL_SANITIZE)
    # Python can load a sanitised library only if the sanitiser came first.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
        OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
    set_property(TEST train.scripts APPEND PROPERTY ENVIRONMENT LOBECL_PRELOAD=${asan})
endif()

lobecl_add_command_test(train temporal)
set_property(TEST train.temporal APPEND PROPERTY ENVIRONMENT LOBECL_TRACE=$<TARGET_FILE:lobecl-trace>)
