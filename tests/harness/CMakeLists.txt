function(add_fixture name)
  set(TWINBENCH_WITH_CUDA OFF) # their GPU is the mock
  twinbench_add_plugin(${name}_fixture OUTPUT_NAME ${name} ${ARGN})
  twinbench_place(${name}_fixture ${test_dir} ${test_placement})
  add_dependencies(harness_tests ${name}_fixture)
endfunction()

add_test_program(harness USES harness_report harness_worker_process)
add_dependencies(harness_tests twinbench bindings_library)

add_fixture(echo SOURCES fixtures/echo.cpp LIBRARIES ${CMAKE_DL_LIBS})
foreach(name scale typed knobs)
  add_fixture(${name} SOURCES fixtures/${name}.cpp)
endforeach()
add_fixture(tunable SOURCES fixtures/tunable.cpp LIBRARIES ${CMAKE_DL_LIBS})
foreach(flaw NO_ENTRY LATER_ABI CRASH_ON_LOAD BAD_DEFAULT LENIENT)
  string(TOLOWER ${flaw} name)
  add_fixture(${name} SOURCES fixtures/flawed.c)
  target_compile_definitions(${name}_fixture PRIVATE ${flaw})
endforeach()

function(add_mock name file)
  add_library(${name} MODULE fixtures/${name}.cpp)
  set_target_properties(${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file} SUFFIX "" CXX_VISIBILITY_PRESET default)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  twinbench_place(${name} ${test_dir}/mock_driver ${test_placement})
  add_dependencies(harness_tests ${name})
endfunction()
add_mock(mock_driver libcuda.so.1)
add_mock(mock_nvml libnvidia-ml.so.1)
add_mock(mock_cupti libcupti.so.12)

# What the first release stored. These files never change.
foreach(file format_1.json schema_2.sql)
  ship_test_file(fixtures/${file})
endforeach()

set(nightly_test "harness:the nightly script runs, checks and reports, and never overlaps itself")
add_test(NAME "${nightly_test}"
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/nightly.sh" "${twinbench_SOURCE_DIR}"
    $<TARGET_FILE:twinbench> $<TARGET_FILE:tunable_fixture>)
set_tests_properties("${nightly_test}" PROPERTIES LABELS harness TIMEOUT 300)
