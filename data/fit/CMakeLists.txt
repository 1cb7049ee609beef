# The filters with one more function, which lets fit.py try other constants.
add_library(lobecl_fit MODULE shim.c)
target_link_libraries(lobecl_fit PRIVATE lobecl_base lobecl_core)
