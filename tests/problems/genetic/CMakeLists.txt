add_library(terraces_kernels STATIC)
twinbench_add_model(terraces_kernels PROBLEM genetic HEADER terraces.hpp
  TYPES twinbench::tests::Terraces)
target_link_libraries(terraces_kernels PUBLIC twinbench::genetic)
add_test_program(genetic USES smaller_gpu terraces_kernels)
add_test(NAME "genetic:objects for different instruction sets share no code"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/../no_shared_code.sh" $<TARGET_FILE:twinbench_genetic>)

add_subdirectory("${twinbench_SOURCE_DIR}/examples/own_objective/library" own_objective)
# Their sources are generated, and hold nothing that is not linted elsewhere.
set_target_properties(terraces_kernels decay_kernels PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
twinbench_place(fit_decay ${test_dir} ${test_placement})
add_test(NAME "genetic:the example recovers the parameters of its readings"
  COMMAND bash -o pipefail -c "\"$0\" | grep 'amplitude 2.0, damping 0.5, frequency 5.0'"
    $<TARGET_FILE:fit_decay>)
