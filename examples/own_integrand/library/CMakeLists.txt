# The same model in a program of your own, through the library.
cmake_minimum_required(VERSION 3.25)
project(own_integrand CXX)

if(NOT TARGET twinbench::cubature)
  find_package(twinbench REQUIRED)
endif()
twinbench_enable_cuda()

add_library(banana_kernels STATIC)
target_link_libraries(banana_kernels PUBLIC twinbench::cubature)
twinbench_add_model(banana_kernels PROBLEM cubature HEADER model.hpp TYPES Banana)

add_executable(own_integrand main.cpp)
target_link_libraries(own_integrand PRIVATE banana_kernels)
