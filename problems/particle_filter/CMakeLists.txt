add_library(twinbench_particle_filter STATIC src/host_engine.cpp src/sizes.cpp src/timeline.cpp)
twinbench_add_simd_sources(twinbench_particle_filter src/tile_simd.cpp)
if(TWINBENCH_WITH_CUDA)
  target_sources(twinbench_particle_filter PRIVATE src/device_engine.cpp src/device_recorder.cu)
endif()

set(models LinearGaussian StochasticVolatility Sir)
list(TRANSFORM models REPLACE ".+" "twinbench::particle_filter::\\0<float>;twinbench::particle_filter::\\0<double>")
twinbench_add_model(twinbench_particle_filter PROBLEM particle_filter
  HEADER include/twinbench/particle_filter/models.hpp TYPES ${models})

target_link_libraries(twinbench_particle_filter PUBLIC twinbench::common)
twinbench_export_library(particle_filter)
