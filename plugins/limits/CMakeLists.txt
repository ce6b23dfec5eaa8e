twinbench_ship_plugin(limits
  SOURCES plugin.cpp arithmetic.cpp latency.cpp memory.cpp
  CUDA_SOURCES kernels.cu
  LIBRARIES twinbench::plugin_common)
twinbench_add_simd_sources(limits_plugin simd_kernels.cpp)
set_target_properties(limits_plugin PROPERTIES UNITY_BUILD ON)
