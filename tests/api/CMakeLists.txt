find_package(Threads REQUIRED)

add_library(api_fixture STATIC fixture.c)
target_include_directories(api_fixture PUBLIC .)
target_link_libraries(api_fixture PUBLIC
    lobecl PkgConfig::cmocka ${system_libraries})

foreach(name arguments inputs interop options runs subframes)
    add_executable(api_${name} test_${name}.c)
    target_link_libraries(api_${name} PRIVATE api_fixture)
    lobecl_add_test(api.${name} api_${name})
endforeach()
find_package(OpenCL REQUIRED)
target_link_libraries(api_interop PRIVATE OpenCL::OpenCL)
target_link_libraries(api_arguments PRIVATE Threads::Threads)

# Each public header compiles alone, twice over, in the oldest languages that it promises.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
    ${PROJECT_SOURCE_DIR}/include/lobecl/*.h)
foreach(header IN LISTS headers)
    foreach(language c cpp)
        string(MAKE_C_IDENTIFIER ${header}_${language} name)
        file(CONFIGURE OUTPUT ${name}.${language} CONTENT
            "#include <${header}>\n#include <${header}>\nint main(void) { return !lobecl_version(); }\n")
        add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.${language})
        set_target_properties(${name} PROPERTIES C_STANDARD 99 CXX_STANDARD 11 CXX_EXTENSIONS OFF)
        target_link_libraries(${name} PRIVATE lobecl)
        lobecl_add_test(api.${name} ${name})
    endforeach()
endforeach()

# A page's example is its first block of C.
foreach(name inputs library)
    set(manual ${PROJECT_SOURCE_DIR}/docs/${name}.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
    file(READ ${manual} page)
    string(REGEX MATCH "```c\n([^`]+)```" block "${page}")
    set(example "${CMAKE_MATCH_1}")
    file(CONFIGURE OUTPUT ${name}_example.c CONTENT "@example@" @ONLY)
endforeach()
target_include_directories(api_inputs SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_executable(api_example ${CMAKE_CURRENT_BINARY_DIR}/library_example.c)
target_link_libraries(api_example PRIVATE lobecl)
lobecl_add_test(api.example
    ${LOBECL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_example.py $<TARGET_FILE:api_example>)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    lobecl_add_test(api.symbols ${LOBECL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_symbols.py
        ${CMAKE_NM} $<TARGET_FILE:lobecl>)

    # A locale with a decimal comma, which few machines have ready.
    set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
    file(MAKE_DIRECTORY ${locales})
    add_custom_command(OUTPUT ${locales}/de_DE/LC_NUMERIC
        COMMAND localedef -i de_DE -f ISO-8859-1 ${locales}/de_DE VERBATIM)
    target_sources(api_options PRIVATE ${locales}/de_DE/LC_NUMERIC)
    target_compile_definitions(api_options PRIVATE LOCALES="${locales}")
endif()
