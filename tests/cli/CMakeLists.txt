foreach(name accumulate bench compare denoise errors help inspect layers metrics model names options
        page passes renders sample scores selftest sequence states stereo upsample variants weight_file)
    lobecl_add_command_test(cli ${name})
endforeach()
set_property(TEST cli.metrics APPEND PROPERTY ENVIRONMENT_MODIFICATION
    PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/build/oracles)
