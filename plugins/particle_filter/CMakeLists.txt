find_package(Boost 1.74 REQUIRED CONFIG)

add_plugin_library(particle_filter_plugin USES twinbench::particle_filter twinbench::plugin_common)

twinbench_ship_plugin(particle_filter
  SOURCES plugin.cpp gaussian_oracles.cpp sir_oracles.cpp
  LIBRARIES twinbench::particle_filter_plugin twinbench::poisson Boost::headers)
set_target_properties(particle_filter_plugin PROPERTIES UNITY_BUILD ON)

# These are built as a user's models are.
foreach(model Cholera Measles)
  string(TOLOWER ${model} name)
  twinbench_ship_plugin(${name} SOURCES models/${name}.cpp LIBRARIES twinbench::particle_filter_plugin)
  twinbench_add_model(${name}_plugin PROBLEM particle_filter HEADER models/${name}.cpp
    TYPES ${model}<float> ${model}<double>)
  twinbench_ship_files(${TWINBENCH_DATA_DIR}/models models/${name}.cpp)
endforeach()
twinbench_ship_files(${TWINBENCH_DATA_DIR}/templates/starters/particle_filter starter/*)
