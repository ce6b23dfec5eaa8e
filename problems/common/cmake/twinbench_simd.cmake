include_guard(GLOBAL)

# twinbench_add_simd_sources(TARGET SOURCE...)
#
# Compiles each source into TARGET once for every instruction set that twinbench::dispatch can
# choose. See <twinbench/common/simd.hpp> for what such a source may hold.
function(twinbench_add_simd_sources target)
  set(sets generic)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND sets avx2 avx512)
  endif()
  set(generic_options "")
  set(avx2_options -mavx2 -mfma)
  set(avx512_options ${avx2_options} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    # The generic object comes first, since the linker keeps the first copy of a shared symbol.
    foreach(set IN LISTS sets)
      set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${target}_simd/${stem}_${set}.cpp")
      file(CONFIGURE OUTPUT "${wrapper}" @ONLY CONTENT
        "#define TWINBENCH_SIMD_SET @set@\n#include \"@source@\"  // NOLINT\n")
      target_sources(${target} PRIVATE "${wrapper}")
      set_source_files_properties("${wrapper}" TARGET_DIRECTORY ${target} PROPERTIES
        COMPILE_OPTIONS "${${set}_options}" SKIP_UNITY_BUILD_INCLUSION ON)
    endforeach()
  endforeach()
endfunction()
