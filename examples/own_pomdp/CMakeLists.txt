cmake_minimum_required(VERSION 3.25)
project(own_pomdp CXX)

if(NOT TARGET twinbench::pomdp)
  find_package(twinbench REQUIRED)
endif()
twinbench_enable_cuda()

# The model's kernels, compiled once for the program and the plugin.
add_library(machine STATIC)
twinbench_add_model(machine PROBLEM pomdp HEADER model.hpp TYPES Machine)
target_link_libraries(machine PUBLIC twinbench::pomdp)

add_executable(own_pomdp main.cpp)
target_link_libraries(own_pomdp PRIVATE machine)

twinbench_add_plugin(own_pomdp_plugin OUTPUT_NAME own_pomdp
  SOURCES plugin.cpp LIBRARIES machine twinbench::pomdp_plugin)
