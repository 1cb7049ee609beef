add_library(lobecl_io INTERFACE)
