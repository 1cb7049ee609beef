# Run by CPack on the staged files: gives them the places and modes that Debian expects.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)

if(EXISTS ${share}/doc/lobecl/LICENSE)
    file(COPY_FILE ${share}/doc/lobecl/LICENSE ${share}/doc/lobecl/copyright)
endif()
if(EXISTS ${share}/man/man1/lobecl.1)
    execute_process(COMMAND gzip -9n ${share}/man/man1/lobecl.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
if(EXISTS ${share}/zsh/site-functions)
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
# Folders would otherwise follow the builder's umask.
execute_process(COMMAND chmod -R go=u,go-w ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
