# What a user's own integrand needs to become a problem.
add_plugin_library(cubature_plugin USES twinbench::cubature twinbench::plugin_common)

# The named integrands and expressions, which the peers and the tests share.
add_library(cubature_integrands STATIC families.cpp point.cpp
  expression/operation.cpp expression/parser.cpp expression/program.cpp)
target_include_directories(cubature_integrands INTERFACE ..)
target_link_libraries(cubature_integrands PUBLIC twinbench::cubature_plugin)
twinbench_add_simd_sources(cubature_integrands expression/interpreter_simd.cpp)
twinbench_add_model(cubature_integrands PROBLEM cubature HEADER named_integrand.hpp
  TYPES twinbench::cubature_plugin::NamedIntegrand)
set_target_properties(cubature_integrands PROPERTIES UNITY_BUILD ON)

if(TWINBENCH_WITH_CUDA)
  # NVRTC is given the same kernels that nvcc compiles.
  set(kernels "")
  set(detail "${twinbench_SOURCE_DIR}/problems/cubature/include/twinbench/cubature/detail")
  foreach(header change.hpp geometry.hpp launches.hpp kernels.cuh)
    set(path "${detail}/${header}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    file(READ "${path}" text)
    string(REGEX REPLACE "#(include|pragma once)[^\n]*" "" text "${text}")
    string(APPEND kernels "${text}")
  endforeach()
  file(CONFIGURE OUTPUT kernel_headers.inc @ONLY CONTENT "R\"headers(@kernels@)headers\"\n")
  target_sources(cubature_integrands PRIVATE expression/device_program.cpp)
  target_include_directories(cubature_integrands PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  # Its definition also keeps this source, which needs CUDA's runtime, out of the peers.
  set_source_files_properties(expression/device_program.cpp PROPERTIES
    COMPILE_DEFINITIONS TWINBENCH_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
  target_link_libraries(cubature_integrands PRIVATE ${CMAKE_DL_LIBS})
endif()

twinbench_ship_plugin(cubature SOURCES plugin.cpp LIBRARIES cubature_integrands)
twinbench_ship_files(${TWINBENCH_DATA_DIR}/templates/starters/cubature starter/*)
