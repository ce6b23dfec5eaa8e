# What the program writes, as other programs read it. Each file is one test of CTest.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name findings exports browser)
  add_test(NAME "readers:${name}"
    COMMAND "${SYSTEM_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/run_tests.py" test_${name}.py)
  set(labels readers harness)
  if(name STREQUAL browser)
    set(labels readers)
  endif()
  set_tests_properties("readers:${name}" PROPERTIES LABELS "${labels}" SKIP_RETURN_CODE 77
    TIMEOUT 600 ENVIRONMENT "TWINBENCH_ROOT=${twinbench_BINARY_DIR}")
endforeach()
