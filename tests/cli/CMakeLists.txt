foreach(name bench denoise errors help inspect names options passes sample scores)
    lobecl_add_command_test(cli ${name})
endforeach()
