add_executable(side-by-side side_by_side.c)
target_link_libraries(side-by-side PRIVATE lobecl)
