lobecl_add_test(lint.dependencies ${LOBECL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_dependencies.py)

set(LOBECL_LINTERS "" CACHE PATH "Virtual environment with ruff and mypy; adds lint to the tests")
if(NOT LOBECL_LINTERS)
    return()
endif()

foreach(part format host kernels python shell)
    lobecl_add_test(lint.${part}
        ${CMAKE_CURRENT_SOURCE_DIR}/lint.sh ${part} ${PROJECT_BINARY_DIR} ${LOBECL_LINTERS})
endforeach()
