# For find_package(lobecl): defines the target lobecl::lobecl.
include("${CMAKE_CURRENT_LIST_DIR}/lobeclTargets.cmake")
