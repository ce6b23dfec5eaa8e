find_package(Boost 1.74 REQUIRED CONFIG)

add_library(poisson_checks STATIC law.cpp mixed.cpp tally.cpp verdict.cpp)
target_include_directories(poisson_checks INTERFACE ..)
target_link_libraries(poisson_checks PUBLIC twinbench::plugin_common PRIVATE Boost::headers)
set_target_properties(poisson_checks PROPERTIES UNITY_BUILD ON)

twinbench_ship_plugin(poisson
  SOURCES plugin.cpp problem.cpp rates.cpp
  CUDA_SOURCES cuda.cpp
  LIBRARIES twinbench::plugin_common twinbench::poisson poisson_checks fmt::fmt)
set_target_properties(poisson_plugin PROPERTIES UNITY_BUILD ON)
twinbench_ship_files(${TWINBENCH_DATA_DIR}/templates/starters/poisson starter/*)
