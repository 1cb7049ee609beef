# For find_package(lobecl): defines lobecl::core, lobecl::core_static and, if built, lobecl::lobecl.
include("${CMAKE_CURRENT_LIST_DIR}/lobeclTargets.cmake")
