if(TWINBENCH_WITH_CUDA AND TARGET CUDA::curand)
  twinbench_ship_plugin(curand_host SOURCES plugin.cpp
    LIBRARIES twinbench::plugin_common CUDA::toolkit ${CMAKE_DL_LIBS})
  target_compile_definitions(curand_host_plugin PRIVATE
    TWINBENCH_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
else()
  twinbench_ship_absent_peer(curand_host poisson cuda "cuRAND was not found")
endif()
