# lobecl_embed(TARGET SYMBOL BASE_FOLDER FILE...) compiles files, named relative to BASE_FOLDER,
# into TARGET. The generated "SYMBOL.h" declares
#     extern const struct SYMBOL_file { name, bytes, size } SYMBOL[];
# whose last entry has no name. A zero byte follows each file's bytes, so text is a C string.
function(lobecl_embed target symbol base)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol})
    list(TRANSFORM ARGN PREPEND ${base}/ OUTPUT_VARIABLE paths)
    list(JOIN ARGN "," names)
    add_custom_command(
        OUTPUT ${stem}.c ${stem}.h
        COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DBASE=${base} -DNAMES=${names} -DSTEM=${stem}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        VERBATIM)
    target_sources(${target} PRIVATE ${stem}.c ${stem}.h)
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    file(WRITE ${STEM}.h
        "#pragma once\n#include <stddef.h>\n"
        "struct ${SYMBOL}_file { const char *name; const unsigned char *bytes; size_t size; };\n"
        "extern const struct ${SYMBOL}_file ${SYMBOL}[];\n")
    file(WRITE ${STEM}.c "#include \"${SYMBOL}.h\"\n")
    string(REPLACE "," ";" NAMES "${NAMES}")
    foreach(name IN LISTS NAMES)
        string(MAKE_C_IDENTIFIER "file_${name}" array)
        file(READ ${BASE}/${name} digits HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
        file(APPEND ${STEM}.c "static const unsigned char ${array}[] = {${bytes}0};\n")
        string(APPEND rows "{\"${name}\", ${array}, sizeof ${array} - 1},\n")
    endforeach()
    file(APPEND ${STEM}.c "const struct ${SYMBOL}_file ${SYMBOL}[] = {\n${rows}{0, 0, 0}};\n")
endif()
