# What `cmake --install` does. Installed files find each other by relative paths, so the prefix can
# be chosen then, and the tree moved afterwards.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

set(libraries lobecl_core lobecl_core_static)
if(LOBECL_FILES)
    list(APPEND libraries lobecl)
    # Keeps finding dependencies that lie outside the system's folders.
    set_target_properties(lobecl PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(TARGETS ${libraries} EXPORT lobecl INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lobecl TYPE INCLUDE FILES_MATCHING PATTERN *.h)

# Only a shared library has codecs, so users have no dependency to find.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lobecl)
install(EXPORT lobecl NAMESPACE lobecl:: FILE lobeclTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/lobeclConfigVersion.cmake
    COMPATIBILITY SameMajorVersion)
install(FILES host/cmake/lobeclConfig.cmake ${generated}/lobeclConfigVersion.cmake
    DESTINATION ${package_folder})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(library IN LISTS libraries)
    get_target_property(name ${library} OUTPUT_NAME)
    set(links ${name})
    if(library STREQUAL lobecl_core_static)
        list(APPEND links ${system_libraries})
    endif()
    list(JOIN links " -l" links)
    configure_file(host/cmake/lobecl.pc.in ${generated}/${name}.pc @ONLY)
    install(FILES ${generated}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

# Laid out as in the source, for the links between them.
set(manual_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/lobecl)
if(PROJECT_IS_TOP_LEVEL)
    set(manual_folder ${CMAKE_INSTALL_DOCDIR})
endif()
install(FILES README.md LICENSE DESTINATION ${manual_folder})
install(DIRECTORY docs DESTINATION ${manual_folder})
install(DIRECTORY data/examples DESTINATION ${manual_folder}/data PATTERN CMakeLists.txt EXCLUDE)

# In a folder that no loader searches, so that it never hides Intel's library. `lobecl as-oidn` seeks
# that folder beside liblobecl.
if(LOBECL_OIDN)
    set(drop_ins lobecl_oidn)
    if(LOBECL_COMMAND)
        list(APPEND drop_ins lobecl_oidn_command)
    endif()
    set(oidn_folder $<IF:$<BOOL:${WIN32}>,${CMAKE_INSTALL_BINDIR},${CMAKE_INSTALL_LIBDIR}>/lobecl-oidn)
    install(TARGETS ${drop_ins} DESTINATION ${oidn_folder})
endif()

if(NOT LOBECL_COMMAND)
    return()
endif()

install(TARGETS lobecl_cli)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(origin $ORIGIN)
if(APPLE)
    set(origin @loader_path)
endif()
set_property(TARGET lobecl_cli APPEND PROPERTY INSTALL_RPATH ${origin}/${bin_to_lib})
set_target_properties(lobecl_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
# CMake pads a run path that it must rewrite with empty entries, which make the loader search the
# current folder. Where the build tree has the installed layout, one path serves both.
if(PROJECT_IS_TOP_LEVEL AND bin_to_lib STREQUAL ../lib AND NOT CMAKE_CONFIGURATION_TYPES
        AND NOT CMAKE_SKIP_INSTALL_RPATH)
    set_target_properties(lobecl_cli PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
endif()

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(STATUS "lobecl: the command cannot run here, so there is no man page or completion")
    return()
endif()

function(lobecl_install_generated kind name folder)
    add_custom_command(OUTPUT ${generated}/${name}
        COMMAND lobecl_cli generate ${kind} > ${generated}/${name}
        DEPENDS lobecl_cli lobecl VERBATIM)
    add_custom_target(lobecl_${kind} ALL DEPENDS ${generated}/${name})
    install(FILES ${generated}/${name} DESTINATION ${folder})
endfunction()

lobecl_install_generated(man lobecl.1 ${CMAKE_INSTALL_MANDIR}/man1)
lobecl_install_generated(bash lobecl ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
lobecl_install_generated(zsh _lobecl ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
