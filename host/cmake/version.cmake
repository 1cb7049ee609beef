# Sets header_version from lobecl.h, so that include/ is whole without a generated file.
cmake_path(SET header NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../include/lobecl/lobecl.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(STRINGS ${header} header_version REGEX "^#define LOBECL_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM header_version REPLACE "[^0-9]" "")
list(JOIN header_version . header_version)
