add_test_program(poisson OPTIMISED USES smaller_gpu twinbench::poisson poisson_checks)
add_test(NAME "poisson:objects for different instruction sets share no code"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/../no_shared_code.sh" $<TARGET_FILE:twinbench_poisson>)

if(TWINBENCH_WITH_CUDA)
  add_library(float_draws OBJECT float_draws.cu)
  target_link_libraries(float_draws PRIVATE twinbench::poisson)
  list(GET CMAKE_CUDA_ARCHITECTURES 0 architecture)
  string(REGEX MATCH "[0-9]+" architecture "${architecture}")
  set_target_properties(float_draws PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES ${architecture})
  add_test(NAME "poisson:the float forms use no double"
    COMMAND sh -c "grep -q 'fma.rn.f32' \"$0\" && ! grep -F '.f64' \"$0\"" $<TARGET_OBJECTS:float_draws>)
endif()
