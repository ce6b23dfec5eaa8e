add_library(twinbench_genetic STATIC src/host_engine.cpp src/plan.cpp)
if(TWINBENCH_WITH_CUDA)
  # An object of its own, which a program built without nvcc never pulls in. It only launches.
  target_sources(twinbench_genetic PRIVATE src/device_engine.cpp)
  set_source_files_properties(src/device_engine.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()
twinbench_add_model(twinbench_genetic PROBLEM genetic
  HEADER include/twinbench/genetic/standard_objective.hpp
  TYPES twinbench::genetic::StandardObjective<float> twinbench::genetic::StandardObjective<double>)
set_target_properties(twinbench_genetic PROPERTIES UNITY_BUILD ON)
target_link_libraries(twinbench_genetic PUBLIC twinbench::common)
twinbench_export_library(genetic)
