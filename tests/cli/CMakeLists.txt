foreach(name accumulate bench denoise errors help inspect model names options passes sample scores
        states)
    lobecl_add_command_test(cli ${name})
endforeach()
