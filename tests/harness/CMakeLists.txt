function(add_fixture name)
  twinbench_add_plugin(${name}_fixture OUTPUT_NAME ${name} ${ARGN})
  twinbench_place(${name}_fixture ${test_dir} ${test_placement})
  add_dependencies(harness_tests ${name}_fixture)
endfunction()

add_test_program(harness USES harness_report harness_worker_process)
add_dependencies(harness_tests twinbench)

add_fixture(echo SOURCES fixtures/echo.cpp LIBRARIES ${CMAKE_DL_LIBS})
add_fixture(scale SOURCES fixtures/scale.cpp)
add_fixture(tunable SOURCES fixtures/tunable.cpp LIBRARIES ${CMAKE_DL_LIBS})
foreach(flaw NO_ENTRY LATER_ABI CRASH_ON_LOAD BAD_DEFAULT LENIENT)
  string(TOLOWER ${flaw} name)
  add_fixture(${name} SOURCES fixtures/flawed.c)
  target_compile_definitions(${name}_fixture PRIVATE ${flaw})
endforeach()

add_library(mock_driver MODULE fixtures/mock_driver.cpp)
set_target_properties(mock_driver PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 CXX_VISIBILITY_PRESET default)
twinbench_place(mock_driver ${test_dir}/mock_driver ${test_placement})
add_dependencies(harness_tests mock_driver)

add_library(mock_nvml MODULE fixtures/mock_nvml.cpp)
set_target_properties(mock_nvml PROPERTIES
  OUTPUT_NAME nvidia-ml SUFFIX .so.1 CXX_VISIBILITY_PRESET default)
target_link_libraries(mock_nvml PRIVATE ${CMAKE_DL_LIBS})
twinbench_place(mock_nvml ${test_dir}/mock_driver ${test_placement})
add_dependencies(harness_tests mock_nvml)

# What the first release stored. These files never change.
foreach(file format_1.json schema_2.sql)
  ship_test_file(fixtures/${file})
endforeach()

set(nightly_test "harness:the nightly script runs, checks and reports, and never overlaps itself")
add_test(NAME "${nightly_test}"
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/nightly.sh" "${twinbench_SOURCE_DIR}"
    $<TARGET_FILE:twinbench> $<TARGET_FILE:tunable_fixture>)
set_tests_properties("${nightly_test}" PROPERTIES LABELS harness TIMEOUT 300)
