# The same model in a program of your own, through the library.
cmake_minimum_required(VERSION 3.25)
project(own_pomdp CXX)

if(NOT TARGET twinbench::pomdp)
  find_package(twinbench REQUIRED)
endif()
twinbench_enable_cuda()

add_library(machine STATIC)
twinbench_add_model(machine PROBLEM pomdp HEADER model.hpp TYPES Machine)
target_link_libraries(machine PUBLIC twinbench::pomdp)

add_executable(own_pomdp main.cpp)
target_link_libraries(own_pomdp PRIVATE machine)
