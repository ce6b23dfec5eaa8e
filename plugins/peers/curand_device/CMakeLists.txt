if(TWINBENCH_WITH_CUDA AND TARGET CUDA::curand)
  twinbench_ship_plugin(curand_device SOURCES plugin.cu
    LIBRARIES twinbench::plugin_common twinbench::poisson)
else()
  twinbench_ship_absent_peer(curand_device poisson cuda "cuRAND was not found")
endif()
