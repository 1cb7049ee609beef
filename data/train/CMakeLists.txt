# The library with a few more functions, which the scripts here need.
add_library(lobecl_fit MODULE shim.c)
target_link_libraries(lobecl_fit PRIVATE lobecl_base lobecl_filters lobecl_io)
