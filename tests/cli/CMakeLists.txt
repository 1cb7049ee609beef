foreach(name bench denoise errors help inspect model names options passes sample scores)
    lobecl_add_command_test(cli ${name})
endforeach()
