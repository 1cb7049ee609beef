foreach(name accumulate bench color compare compare_jobs denoise errors figure help inspect layers
        lobes metrics mix model moments names options outputs page passes renders sample scores
        selftest sequence states stereo upsample upsample_frames upsample_quality variants
        view_transform weight_file)
    lobecl_add_command_test(cli ${name})
endforeach()
set_property(TEST cli.metrics APPEND PROPERTY ENVIRONMENT_MODIFICATION
    PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/build/oracles)

# The manual's example of a job is its first block of C.
set(manual ${PROJECT_SOURCE_DIR}/docs/jobs.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} page)
string(REGEX MATCH "```c\n([^`]+)```" block "${page}")
set(example "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT job_example.c CONTENT "@example@" @ONLY)
add_executable(job_example ${CMAKE_CURRENT_BINARY_DIR}/job_example.c)
target_link_libraries(job_example PRIVATE lobecl)
