set(LOBECL_BPY_PYTHON ${PROJECT_SOURCE_DIR}/build/bpy/bin/python
    CACHE FILEPATH "An interpreter that has Blender as the module bpy")

function(lobecl_add_blender_test name kind program)
    lobecl_add_test(blender.${name} ${LOBECL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/launch.py
        $<TARGET_FILE:lobecl_cli> ${kind} ${program} ${ARGN})
endfunction()

lobecl_add_blender_test(program headless blender)
lobecl_add_blender_test(module module ${LOBECL_BPY_PYTHON})
lobecl_add_blender_test(strokes display blender strokes)
lobecl_add_blender_test(window window blender)
