# The same model in a program of your own, through the library.
cmake_minimum_required(VERSION 3.25)
project(own_objective CXX)

if(NOT TARGET twinbench::genetic)
  find_package(twinbench REQUIRED)
endif()
twinbench_enable_cuda()

add_library(decay_kernels STATIC)
twinbench_add_model(decay_kernels PROBLEM genetic HEADER model.hpp TYPES DecayFit)
target_link_libraries(decay_kernels PUBLIC twinbench::genetic)

add_executable(fit_decay main.cpp)
target_link_libraries(fit_decay PRIVATE decay_kernels)
