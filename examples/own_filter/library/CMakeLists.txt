# The same model in a program of your own, through the library.
cmake_minimum_required(VERSION 3.25)
project(own_filter CXX)

if(NOT TARGET twinbench::particle_filter)
  find_package(twinbench REQUIRED)
endif()
twinbench_enable_cuda()

add_library(ricker_kernels STATIC)
twinbench_add_model(ricker_kernels PROBLEM particle_filter HEADER model.hpp TYPES Ricker)
target_link_libraries(ricker_kernels PUBLIC twinbench::particle_filter)

add_executable(ricker_profile main.cpp)
target_link_libraries(ricker_profile PRIVATE ricker_kernels)
