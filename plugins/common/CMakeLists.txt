# A library that goes into users' plugins. It takes fmt as headers, so that they need not have it.
# Nothing in it is timed, and it compiles in half the time with light optimisation.
function(add_plugin_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(twinbench_${name} STATIC ${sources})
  target_link_libraries(twinbench_${name} PUBLIC ${arg_USES} PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)
  target_compile_options(twinbench_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  set_target_properties(twinbench_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  twinbench_export_library(${name})
endfunction()

add_plugin_library(plugin_common USES twinbench::sdk twinbench::common)
