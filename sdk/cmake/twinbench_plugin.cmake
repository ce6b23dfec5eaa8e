include_guard(GLOBAL)

# twinbench_add_plugin(NAME SOURCES source... [CUDA_SOURCES source...] [LIBRARIES library...]
#                      [OUTPUT_NAME name])
#
# Adds the target NAME, which builds NAME.so in the current build folder. CUDA_SOURCES are left out
# where there is no nvcc, and a .cu file among SOURCES is then compiled as C++. Where there is an
# nvcc, TWINBENCH_WITH_CUDA is defined in every source.
macro(twinbench_add_plugin)
  if(NOT DEFINED TWINBENCH_WITH_CUDA AND "${ARGN}" MATCHES "CUDA_SOURCES|\\.cu(;|$)")
    twinbench_enable_cuda()
  endif()
  _twinbench_add_plugin(${ARGN})
endmacro()

function(_twinbench_add_plugin target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_NAME" "SOURCES;CUDA_SOURCES;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "usage: twinbench_add_plugin(NAME SOURCES source... "
      "[CUDA_SOURCES source...] [LIBRARIES library...] [OUTPUT_NAME name])")
  endif()
  if(NOT arg_OUTPUT_NAME)
    set(arg_OUTPUT_NAME ${target})
  endif()

  add_library(${target} MODULE ${arg_SOURCES})
  set(with_cuda OFF)
  list(FILTER arg_SOURCES INCLUDE REGEX "\\.cu$")
  if(NOT TWINBENCH_WITH_CUDA)
    set_source_files_properties(${arg_SOURCES} PROPERTIES LANGUAGE CXX)
  elseif(arg_CUDA_SOURCES OR arg_SOURCES)
    set(with_cuda ON)
    target_sources(${target} PRIVATE ${arg_CUDA_SOURCES})
    target_compile_definitions(${target} PRIVATE TWINBENCH_WITH_CUDA)
    target_link_libraries(${target} PRIVATE CUDA::cudart_static)
  endif()
  target_link_libraries(${target} PRIVATE twinbench::sdk ${arg_LIBRARIES})
  # Exporting nothing but the entry point keeps two plugins from sharing a template's statics.
  set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/twinbench_plugin.map")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,defs")
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${arg_OUTPUT_NAME} C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)

  # CMake's default is no optimisation at all, which nobody who times a kernel means.
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O3>")
  if(TWINBENCH_WITH_CUDA AND arg_LIBRARIES)
    set(with_cuda ON) # its kernels may be theirs
  endif()
  _twinbench_record_build(${target} ${with_cuda})
endfunction()

# Writes each language's compiler and flags as a string literal, for the plugin to report.
function(_twinbench_record_build target with_cuda)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  set(options "$<JOIN:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>, >")
  foreach(language CXX CUDA)
    string(JOIN " " ${language}_text
      ${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}
      ${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${type}})
    string(REPLACE ">" "$<ANGLE-R>" ${language}_text "${${language}_text}")
  endforeach()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_build")
  file(GENERATE OUTPUT "${folder}/twinbench_build_CXX.inc"
    CONTENT "R\"build(C++: ${CXX_text} ${options})build\"\n"
    CONDITION "$<COMPILE_LANGUAGE:CXX>")
  if(with_cuda)
    set(architectures "$<JOIN:$<TARGET_PROPERTY:${target},CUDA_ARCHITECTURES>, >")
    file(GENERATE OUTPUT "${folder}/twinbench_build_CUDA.inc"
      CONTENT "R\"build(; CUDA: ${CUDA_text} ${options}; for sm ${architectures})build\"\n"
      CONDITION "$<COMPILE_LANGUAGE:CUDA>")
  else()
    file(GENERATE OUTPUT "${folder}/twinbench_build_CUDA.inc" CONTENT "")
  endif()
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
