add_library(twinbench_genetic STATIC src/host_engine.cpp src/plan.cpp)
twinbench_add_model(twinbench_genetic PROBLEM genetic
  HEADER include/twinbench/genetic/standard_objective.hpp
  TYPES twinbench::genetic::StandardObjective<float> twinbench::genetic::StandardObjective<double>)
set_target_properties(twinbench_genetic PROPERTIES UNITY_BUILD ON)
target_link_libraries(twinbench_genetic PUBLIC twinbench::common)
twinbench_export_library(genetic)
