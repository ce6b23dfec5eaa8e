cmake_minimum_required(VERSION 3.25)
project(twinbench VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Is the GPU worth it for this computation, and is its answer right?")

option(TWINBENCH_HARNESS "Build the program and its plugins, not only the libraries and the SDK" ON)
option(TWINBENCH_TESTS "Build the tests" OFF)
option(TWINBENCH_WERROR "Treat warnings as errors" OFF)
option(TWINBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TWINBENCH_BUNDLE "Install the non-system libraries beside the program" OFF)
option(TWINBENCH_BUNDLE_TESTS "Install the test programs too" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(problems/common/cmake/twinbench_cuda.cmake)
include(problems/common/cmake/twinbench_simd.cmake)
include(plugins/sdk/cmake/twinbench_plugin.cmake)
twinbench_enable_cuda()
include(cmake/compile_options.cmake)
include(cmake/layout.cmake)

twinbench_add_subdirectories(problems FIRST common)
add_subdirectory(plugins/sdk)
if(TWINBENCH_HARNESS)
  add_subdirectory(harness)
  twinbench_add_subdirectories(plugins EXCEPT sdk)
endif()
if(TWINBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)
