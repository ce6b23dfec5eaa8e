add_plugin_library(pomdp_plugin USES twinbench::plugin_common twinbench::pomdp)

# plugin.cpp launches the kernels, which are in the library; naming it here turns CUDA on.
twinbench_ship_plugin(pomdp
  SOURCES built_in.cpp plugin.cpp
  CUDA_SOURCES plugin.cpp
  LIBRARIES twinbench::pomdp_plugin)
set_target_properties(pomdp_plugin PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
twinbench_ship_files(${TWINBENCH_DATA_DIR}/templates/starters/pomdp_rollout starter/*)
