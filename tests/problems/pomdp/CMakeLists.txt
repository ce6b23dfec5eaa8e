# The example's model also stands for one that is written for plain scalars.
add_subdirectory("${twinbench_SOURCE_DIR}/examples/own_pomdp/library" own_pomdp)
twinbench_add_plugin(own_pomdp_plugin OUTPUT_NAME own_pomdp SOURCES "${twinbench_SOURCE_DIR}/examples/own_pomdp/machine.cpp"
  LIBRARIES machine twinbench::pomdp_plugin)
target_compile_options(machine PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
twinbench_place(own_pomdp ${test_dir} ${test_placement})
twinbench_place(own_pomdp_plugin ${test_dir} ${test_placement})
add_test(NAME "pomdp:the example runs, and the devices agree" COMMAND own_pomdp)
set_tests_properties("pomdp:the example runs, and the devices agree" PROPERTIES
  PASS_REGULAR_EXPRESSION "wear 0.20: mean return.*(same bits|no GPU)")

add_test_program(pomdp OPTIMISED USES smaller_gpu machine)
twinbench_add_model(pomdp_tests PROBLEM pomdp HEADER guessing.hpp TYPES twinbench::tests::Guessing)
ship_test_file(corridor.pomdp)
target_sources(pomdp_tests PRIVATE fuzz_readers.cpp)
target_include_directories(pomdp_tests PRIVATE "${twinbench_SOURCE_DIR}")
add_test(NAME "pomdp:objects for different instruction sets share no code"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/../no_shared_code.sh" $<TARGET_FILE:twinbench_pomdp>)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(readers
    models.cpp read_policy_graph.cpp read_pomdp.cpp rules.cpp sparse_model.cpp tables.cpp tokens.cpp)
  list(TRANSFORM readers PREPEND "${twinbench_SOURCE_DIR}/problems/pomdp/src/")
  add_executable(pomdp_fuzzer EXCLUDE_FROM_ALL fuzz_readers.cpp ${readers})
  target_link_libraries(pomdp_fuzzer PRIVATE twinbench::pomdp)
  target_compile_options(pomdp_fuzzer PRIVATE -O1 -g -fsanitize=fuzzer,address,undefined)
  target_link_options(pomdp_fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
endif()
