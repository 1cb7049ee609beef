# Someone else's project, in C alone. It fetches lobecl from REPOSITORY, or finds version WANTED,
# and links LIBRARY.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)
set(LIBRARY lobecl CACHE STRING "")

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(lobecl GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(lobecl)
else()
    find_package(lobecl ${WANTED} REQUIRED)
endif()

add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE lobecl::${LIBRARY})
install(TARGETS consumer)
