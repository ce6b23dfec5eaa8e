add_library(twinbench_genetic_plugin STATIC
  src/breeding_checks.cpp src/implementations.cpp src/mutation_checks.cpp src/outcome_checks.cpp
  src/point.cpp src/problem.cpp src/selection_checks.cpp src/shares.cpp)
target_link_libraries(twinbench_genetic_plugin PUBLIC twinbench::genetic twinbench::plugin_common)
set_target_properties(twinbench_genetic_plugin PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
twinbench_export_library(genetic_plugin)

twinbench_ship_plugin(genetic SOURCES plugin.cpp LIBRARIES twinbench::genetic_plugin)
# Nothing here is timed, and it compiles in half the time this way.
foreach(target twinbench_genetic_plugin genetic_plugin)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
twinbench_ship_files(${TWINBENCH_DATA_DIR}/templates/starters/genetic starter/*)
