# Its venvs run cases.py.
lobecl_add_command_test(python package)
set_property(TEST python.package APPEND PROPERTY ENVIRONMENT_MODIFICATION
    PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/tests/install)
set_tests_properties(python.package PROPERTIES PROCESSORS 2)
