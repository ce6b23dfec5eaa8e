# NVIDIA's headers are in the Python package nvidia-mathdx.
file(GLOB environments "${twinbench_BINARY_DIR}/mathdx/lib/python3*/site-packages")
find_path(TWINBENCH_curanddx_INCLUDE curanddx.hpp HINTS ${environments}
  PATH_SUFFIXES nvidia/mathdx/include)
if(TWINBENCH_WITH_CUDA AND TARGET CUDA::curand AND TWINBENCH_curanddx_INCLUDE)
  twinbench_ship_plugin(curanddx SOURCES plugin.cu
    LIBRARIES twinbench::plugin_common twinbench::poisson)
  target_include_directories(curanddx_plugin SYSTEM PRIVATE "${TWINBENCH_curanddx_INCLUDE}")
else()
  twinbench_ship_absent_peer(curanddx poisson cuda "cuRANDDx, from nvidia-mathdx, was not found")
endif()
