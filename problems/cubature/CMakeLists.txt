add_library(twinbench_cubature STATIC
  src/block_evaluator.cpp src/host_adaptive.cpp src/host_solver.cpp src/host_strata.cpp
  src/options.cpp src/plain_evaluator.cpp src/race.cpp src/refiner.cpp src/rule.cpp src/sampler.cpp
  src/solver.cpp src/batch/batch_solver.cpp src/batch/host_batch.cpp src/survey/bad_points.cpp
  src/survey/ends.cpp src/survey/peaks.cpp src/survey/pieces.cpp src/survey/probe.cpp
  src/survey/shells.cpp src/survey/survey.cpp)
set_target_properties(twinbench_cubature PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
twinbench_add_simd_sources(twinbench_cubature src/block_kernels_simd.cpp)
if(TWINBENCH_WITH_CUDA)
  target_sources(twinbench_cubature PRIVATE src/device_solver.cu)
  # It keeps cooperative_groups.h from including libcu++, which would double the time to build.
  set_source_files_properties(src/device_solver.cu PROPERTIES
    COMPILE_DEFINITIONS _CG_LIMIT_INCLUDED_DEPENDENCIES)
endif()
target_link_libraries(twinbench_cubature PUBLIC twinbench::common)
twinbench_export_library(cubature)
