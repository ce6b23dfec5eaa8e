add_test_program(cubature_plugin USES cubature_integrands)
add_dependencies(cubature_plugin_tests twinbench)
if(TWINBENCH_WITH_CUDA)
  target_compile_definitions(cubature_plugin_tests PRIVATE TWINBENCH_WITH_CUDA)
  # Without its cache and its variable, the loader knows nothing of CUDA's folder.
  find_program(TWINBENCH_LOADER ld.so)
  if(TWINBENCH_LOADER)
    add_test(NAME "cubature:NVRTC works outside the loader's path"
      COMMAND ${CMAKE_COMMAND} -E env --unset=LD_LIBRARY_PATH ${TWINBENCH_LOADER} --inhibit-cache
        $<TARGET_FILE:cubature_plugin_tests> "a GPU that NVRTC does not know*")
  endif()
endif()

add_subdirectory("${twinbench_SOURCE_DIR}/examples/own_integrand/library" own_integrand)
twinbench_add_plugin(banana SOURCES "${twinbench_SOURCE_DIR}/examples/own_integrand/banana.cpp"
  LIBRARIES banana_kernels twinbench::cubature_plugin)
# Its sources are generated, and hold nothing that is not linted elsewhere.
set_target_properties(banana_kernels PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
twinbench_place(own_integrand ${test_dir} ${test_placement})
twinbench_place(banana ${test_dir} ${test_placement})
add_test(NAME "cubature:the example finds the exact mean" COMMAND own_integrand)

# With Clang: cmake --build build --target fuzz_expression, and run it on a folder for its corpus.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(sources "${twinbench_SOURCE_DIR}/plugins/cubature/expression")
  add_executable(fuzz_expression EXCLUDE_FROM_ALL fuzz_expression.cpp
    "${sources}/operation.cpp" "${sources}/parser.cpp" "${sources}/program.cpp")
  target_include_directories(fuzz_expression PRIVATE "${twinbench_SOURCE_DIR}/plugins")
  target_link_libraries(fuzz_expression PRIVATE twinbench::cubature)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz_expression PRIVATE -O1 ${sanitizers})
  target_link_options(fuzz_expression PRIVATE ${sanitizers})
endif()
