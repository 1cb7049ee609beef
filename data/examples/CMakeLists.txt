# The tracer shares the library's way of reporting errors, so the library's objects are linked in. A
# renderer of your own links the target `lobecl`.
add_executable(lobecl-example renderer.c)
target_link_libraries(lobecl-example PRIVATE lobecl_tracer lobecl_filters lobecl_io)
