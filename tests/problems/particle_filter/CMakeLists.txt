add_library(queue_kernels STATIC)
twinbench_add_model(queue_kernels PROBLEM particle_filter HEADER scalar_model.hpp
  TYPES twinbench::tests::Queue)
twinbench_add_model(queue_kernels PROBLEM particle_filter HEADER drawing_model.hpp
  TYPES twinbench::tests::Drawing<float> twinbench::tests::Drawing<double>)
target_link_libraries(queue_kernels PUBLIC twinbench::particle_filter twinbench::poisson)
add_test_program(particle_filter OPTIMISED SOME_ALONE USES smaller_gpu queue_kernels Boost::headers)
add_test(NAME "particle_filter:objects for different instruction sets share no code"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/../no_shared_code.sh" $<TARGET_FILE:twinbench_particle_filter>)

add_subdirectory("${twinbench_SOURCE_DIR}/examples/own_filter/library" own_filter)
twinbench_add_plugin(ricker SOURCES "${twinbench_SOURCE_DIR}/examples/own_filter/ricker.cpp"
  LIBRARIES twinbench::particle_filter_plugin)
twinbench_add_model(ricker PROBLEM particle_filter
  HEADER "${twinbench_SOURCE_DIR}/examples/own_filter/ricker.cpp" TYPES Ricker)
# Their sources are generated, and hold nothing that is not linted elsewhere.
set_target_properties(queue_kernels ricker_kernels PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
twinbench_place(ricker_profile ${test_dir} ${test_placement})
twinbench_place(ricker ${test_dir} ${test_placement})
ship_test_file("${twinbench_SOURCE_DIR}/examples/own_filter/counts.csv")
add_test(NAME "particle_filter:the example's profile peaks at the true growth rate"
  COMMAND bash -o pipefail -c "\"$0\" | grep ^growth | sort -gk3 | tail -1 | grep 'growth 2.0'"
    $<TARGET_FILE:ricker_profile>)
