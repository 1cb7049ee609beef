find_package(PkgConfig REQUIRED)
pkg_check_modules(trace_popt REQUIRED IMPORTED_TARGET popt)
pkg_check_modules(trace_cjson REQUIRED IMPORTED_TARGET libcjson)

# The renderer and its scenes, for the command, the tests and examples.
add_library(lobecl_tracer STATIC
    render/bvh.c render/device.c render/renderer.c render/scene.c
    compose/animation.c
    compose/crop.c compose/furniture.c compose/lighting.c compose/materials.c compose/open_sets.c
    compose/plants.c compose/props.c compose/random_scene.c compose/room.c compose/shapes.c
    compose/studio.c)
target_include_directories(lobecl_tracer PUBLIC .)
target_link_libraries(lobecl_tracer PUBLIC lobecl_base lobecl_filters)

# They are compiled as one text, in this order.
lobecl_embed(lobecl_tracer trace_kernels ${CMAKE_CURRENT_SOURCE_DIR}/kernels
    layout.h common.cl sampler.cl intersect.cl pattern.cl surface.cl bsdf.cl light.cl path.cl
    render.cl)

add_executable(lobecl-trace cli/main.c cli/options.c cli/output.c)
target_link_libraries(lobecl-trace PRIVATE lobecl_tracer PkgConfig::trace_popt PkgConfig::trace_cjson)
