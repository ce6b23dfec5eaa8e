cmake_minimum_required(VERSION 3.25)
project(tau_leaping CXX)

if(NOT TARGET twinbench::poisson)
  find_package(twinbench REQUIRED)
endif()
twinbench_enable_cuda()

add_executable(tau_leaping main.cpp)
target_link_libraries(tau_leaping PRIVATE twinbench::poisson)
if(TWINBENCH_WITH_CUDA)
  target_sources(tau_leaping PRIVATE gpu.cu)
  target_compile_definitions(tau_leaping PRIVATE WITH_GPU)
endif()
