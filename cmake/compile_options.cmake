# Options for this project's own code. None of them reaches a user's targets.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
foreach(language C CXX CUDA)
  set(CMAKE_${language}_VISIBILITY_PRESET hidden)
endforeach()
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
# GCC spends a tenth of its time collecting garbage, unless it may keep this many kB of it.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=786432>")
if(TWINBENCH_WERROR)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()

if(TWINBENCH_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${sanitizers};-D_GLIBCXX_ASSERTIONS>")
  add_link_options(${sanitizers})
  # The program and its plugins share one runtime, which Clang would otherwise link into each.
  set(runtime libasan.so)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    set(runtime libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
    add_link_options(-shared-libsan)
    # The driver's functions are called through declarations of our own, with other names of types.
    add_compile_options(-fno-sanitize=function)
  endif()
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${runtime}
    OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(GET sanitizer_runtime PARENT_PATH runtime_folder)
  add_link_options("LINKER:-rpath,${runtime_folder}")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  # The choice is made once for a build folder, since changing it would compile everything again.
  find_program(ccache_found ccache NO_CACHE)
  if(NOT ccache_found)
    set(ccache_found "")
  endif()
  foreach(language C CXX CUDA)
    set(CMAKE_${language}_COMPILER_LAUNCHER "${ccache_found}" CACHE STRING "Starts the compiler")
  endforeach()
endif()
