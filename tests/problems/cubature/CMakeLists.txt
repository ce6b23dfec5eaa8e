add_test_program(cubature SOME_ALONE USES smaller_gpu cubature_integrands)
add_library(cubature_test_model STATIC)
target_link_libraries(cubature_test_model PUBLIC twinbench::cubature)
twinbench_add_model(cubature_test_model PROBLEM cubature HEADER model.hpp
  TYPES twinbench::tests::ScalarMoments twinbench::tests::ShiftedLog twinbench::tests::TwoModes)
# Its sources are generated, and hold nothing that is not linted elsewhere.
set_target_properties(cubature_test_model PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(cubature_tests PRIVATE cubature_test_model)
if(TWINBENCH_WITH_CUDA)
  target_compile_definitions(cubature_tests PRIVATE TWINBENCH_WITH_CUDA)
endif()

foreach(library twinbench_cubature cubature_integrands)
  add_test(NAME "cubature:objects of ${library} for different instruction sets share no code"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/../no_shared_code.sh" $<TARGET_FILE:${library}>)
endforeach()
