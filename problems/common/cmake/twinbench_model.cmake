include_guard(GLOBAL)

# twinbench_add_model(TARGET PROBLEM name HEADER file TYPES type...)
#
# Compiles a problem's kernels for the models `TYPES`, which `HEADER` defines, into TARGET: for
# every instruction set and, after twinbench_enable_cuda() has found nvcc, for the GPU. TARGET's own
# sources can then be plain C++. They, and targets in this project that link to it, see
# TWINBENCH_WITH_CUDA where the GPU's kernels exist.
#
# <twinbench/common/detail/compile_model.hpp> says how a problem takes part.
function(twinbench_add_model target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROBLEM;HEADER" "TYPES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_PROBLEM OR NOT arg_HEADER OR NOT arg_TYPES)
    message(FATAL_ERROR "usage: twinbench_add_model(TARGET PROBLEM name HEADER file TYPES type...)")
  endif()
  cmake_path(ABSOLUTE_PATH arg_HEADER)
  if(NOT EXISTS "${arg_HEADER}")
    message(FATAL_ERROR "twinbench_add_model: there is no header ${arg_HEADER}")
  endif()
  list(GET arg_TYPES 0 first)
  string(MAKE_C_IDENTIFIER "${first}" stem)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}_models/${arg_PROBLEM}_${stem}")
  set(detail "twinbench/${arg_PROBLEM}/detail")
  # The header may be a whole plugin, whose entry point must be compiled only once.
  set(body "#define TWINBENCH_KERNELS_ONLY\n#include \"${arg_HEADER}\"\n")
  foreach(type IN LISTS arg_TYPES)
    string(APPEND body "TWINBENCH_COMPILE_MODEL(${arg_PROBLEM}, ${type})\n")
  endforeach()

  file(CONFIGURE OUTPUT "${stem}.cpp" @ONLY CONTENT
    "#include <@detail@/instantiate_simd.hpp>\n@body@")
  twinbench_add_simd_sources(${target} "${stem}.cpp")
  if(TWINBENCH_WITH_CUDA)
    file(CONFIGURE OUTPUT "${stem}.cu" @ONLY CONTENT
      "#include <@detail@/instantiate_cuda.cuh>\n@body@")
    target_sources(${target} PRIVATE "${stem}.cu")
    target_compile_definitions(${target} PUBLIC $<BUILD_INTERFACE:TWINBENCH_WITH_CUDA>)
  endif()
  # A library of kernels may go into a plugin. CMake's default is no optimisation at all.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O3>")
endfunction()
