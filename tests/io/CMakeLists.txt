add_executable(io_probe probe.c)
target_link_libraries(io_probe PRIVATE lobecl_base lobecl_io)
