foreach(name accumulate bench denoise errors help inspect model names options passes sample scores
        states upsample)
    lobecl_add_command_test(cli ${name})
endforeach()
