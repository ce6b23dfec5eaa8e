cmake_minimum_required(VERSION 3.25)
project(own_integrand CXX)

if(NOT TARGET twinbench::cubature)
  find_package(twinbench REQUIRED)
endif()
twinbench_enable_cuda()

# The kernels, built once for the program and the plugin. With only one of those, give its own
# target to twinbench_add_model, which also defines TWINBENCH_WITH_CUDA for it.
add_library(banana_kernels STATIC)
target_link_libraries(banana_kernels PUBLIC twinbench::cubature)
twinbench_add_model(banana_kernels PROBLEM cubature HEADER model.hpp TYPES Banana)

add_executable(own_integrand main.cpp)
target_link_libraries(own_integrand PRIVATE banana_kernels)

twinbench_add_plugin(banana SOURCES plugin.cpp LIBRARIES banana_kernels twinbench::cubature_plugin)
