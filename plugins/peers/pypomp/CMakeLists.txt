# The manifest arrives with the two models, since without them it would name unknown problems.
set(folder ${TWINBENCH_PLUGIN_DIR}/pypomp)
twinbench_ship_files(${folder} *.py ../shared/jax_setup.py)
add_custom_command(OUTPUT "${twinbench_BINARY_DIR}/${folder}/plugin.yaml" DEPENDS plugin.yaml
  COMMAND ${CMAKE_COMMAND} -E copy "${CMAKE_CURRENT_SOURCE_DIR}/plugin.yaml" "${twinbench_BINARY_DIR}/${folder}")
add_custom_target(pypomp_plugin ALL DEPENDS "${twinbench_BINARY_DIR}/${folder}/plugin.yaml")
add_dependencies(pypomp_plugin cholera_plugin measles_plugin)
install(FILES plugin.yaml DESTINATION ${folder})
