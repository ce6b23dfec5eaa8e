add_test_program(sdk)

# abi_1/ is the first release's header, with a plugin written against it. Neither ever changes.
add_library(abi_1_plugin MODULE abi_1/prefix_sum.c)
target_include_directories(abi_1_plugin PRIVATE abi_1)
add_test(NAME "sdk:a plugin built against the first ABI still passes"
  COMMAND twinbench check-plugin $<TARGET_FILE:abi_1_plugin>)

add_library(abi_as_c OBJECT "${twinbench_SOURCE_DIR}/examples/c_plugin/prefix_sum.c")
target_link_libraries(abi_as_c PRIVATE twinbench::sdk)
target_compile_options(abi_as_c PRIVATE -std=c99 -pedantic-errors)
