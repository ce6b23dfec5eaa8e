find_package(Catch2 REQUIRED GLOBAL)
include(Catch)

set(test_dir ${TWINBENCH_PRIVATE_DIR}/tests)
set(test_placement NO_INSTALL)
if(TWINBENCH_BUNDLE_TESTS)
  set(test_placement "")
endif()

# Tests compile faster unoptimised. Those of kernels turn optimisation back on.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)

add_library(test_support STATIC support/main.cpp support/program.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC harness_base nlohmann_json::nlohmann_json Catch2::Catch2)

# With TWINBENCH_TEST_GPU, a library's tests meet the limits of a smaller GPU.
add_library(smaller_gpu INTERFACE)
if(TWINBENCH_WITH_CUDA)
  add_library(smaller_gpu_calls STATIC support/smaller_gpu.cpp)
  target_compile_features(smaller_gpu_calls PRIVATE cxx_std_20)
  target_link_libraries(smaller_gpu_calls PRIVATE CUDA::cudart_static)
  target_link_libraries(smaller_gpu INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,smaller_gpu_calls>")
  foreach(call cudaDeviceGetAttribute cudaFuncSetAttribute cudaLaunchCooperativeKernel
      cudaOccupancyMaxActiveBlocksPerMultiprocessor
      cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
    target_link_options(smaller_gpu INTERFACE "LINKER:--wrap=${call}")
  endforeach()
endif()

# A program of the *_test.cpp and *_test.cu under this folder. Its tests have the label `name`.
# With SOME_ALONE, those tagged [alone] run while no other test does.
function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIMISED;SOME_ALONE" "" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
  if(TWINBENCH_WITH_CUDA)
    file(GLOB cuda_sources CONFIGURE_DEPENDS *_test.cu)
  endif()
  add_executable(${name}_tests ${sources} ${cuda_sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${arg_USES})
  if(arg_OPTIMISED)
    target_compile_options(${name}_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
  endif()
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
  twinbench_place(${name}_tests ${test_dir} ${test_placement})
  # Without SKIP_IS_FAILURE, recent releases of Catch2 put their own code for a skip in place of 77.
  set(properties LABELS ${name} SKIP_RETURN_CODE 77 TIMEOUT 600)
  if(arg_SOME_ALONE AND TWINBENCH_WITH_CUDA)
    catch_discover_tests(${name}_tests SKIP_IS_FAILURE TEST_SPEC "~[alone]" TEST_PREFIX "${name}:"
      PROPERTIES ${properties})
    catch_discover_tests(${name}_tests SKIP_IS_FAILURE TEST_SPEC "[alone]" TEST_PREFIX "${name}:"
      PROPERTIES ${properties} RUN_SERIAL ON)
  else()
    catch_discover_tests(${name}_tests SKIP_IS_FAILURE TEST_PREFIX "${name}:"
      PROPERTIES ${properties})
  endif()
endfunction()

# Puts a file where the tests' `fixture` function finds it.
function(ship_test_file file)
  cmake_path(GET file FILENAME name)
  configure_file(${file} "${twinbench_BINARY_DIR}/${test_dir}/${name}" COPYONLY)
  if(TWINBENCH_BUNDLE_TESTS)
    install(FILES ${file} DESTINATION ${test_dir})
  endif()
endfunction()

add_subdirectory(sdk)
add_subdirectory(harness)
add_subdirectory(guards)
add_subdirectory(program)
add_subdirectory(machines)
add_subdirectory(bindings)
twinbench_add_subdirectories(problems)
twinbench_add_subdirectories(plugins)
add_subdirectory(packaging)
