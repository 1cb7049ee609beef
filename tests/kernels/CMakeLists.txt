set(twins accumulate.c baselines.c blend.c charts.c custom.c embed.c fade.c fireflies.c flow.c guides.c images.c
    layers.c light_layer.c merging.c meter.c network.c noise.c pack.c reproject.c residual.c smooth.c smoothers.c table.c
    statmc.c temporal.c unpack.c upsample.c learned_upsample.c jittered.c retexture.c
    smoothness.c weights.c window.c)
list(TRANSFORM twins PREPEND ../ref/)
set(harness analyse.c denoise.c film.c frame.c inputs.c mirror.c models.c scene.c steps.c testing.c)
list(TRANSFORM harness PREPEND ../check/)

add_executable(test_kernels main.c alpha.c analysis.c cases.c charts.c contents.c formulas.c graphs.c
    implementations.c units.c laws.c layouts.c light_layers.c models.c network.c options.c subframes.c subjects.c svgf.c
    merging.c temporal.c tiles.c twins.c upsampling.c variance.c variants.c wrap.c wrong_guides.c
    ${twins} ${harness})
target_include_directories(test_kernels PRIVATE ..
    $<TARGET_PROPERTY:lobecl_filters,INCLUDE_DIRECTORIES>)
set_source_files_properties(implementations.c PROPERTIES COMPILE_DEFINITIONS _XOPEN_SOURCE=700)
target_link_libraries(test_kernels PRIVATE lobecl_base lobecl_filters PkgConfig::cmocka)

foreach(group analysis formulas twins cases contents laws options layouts schedules network
        network_schedules models subframes upsampling variants variant_schedules light_layers
        tiles graphs implementations units temporal merging svgf subjects variance alpha wrong_guides charts wrap)
    lobecl_add_test(kernels.${group} test_kernels ${group})
endforeach()
set(on_oclgrind sh ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh $<TARGET_FILE:test_kernels>)
lobecl_add_test(kernels.oclgrind ${on_oclgrind} small)
lobecl_add_test(kernels.oclgrind_merging ${on_oclgrind} small_merging)
lobecl_add_test(kernels.oclgrind_network ${on_oclgrind} small_network)
lobecl_add_test(kernels.oclgrind_subframes ${on_oclgrind} small_subframes)
lobecl_add_test(kernels.oclgrind_upsampling ${on_oclgrind} small_upsampling)
lobecl_add_test(kernels.oclgrind_variants ${on_oclgrind} small_variants)
