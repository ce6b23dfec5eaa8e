# The program as other programs meet it: parsers, a browser, signals and Slurm. These tests are in
# Python, and each file is one test of CTest. Those labelled `harness` also run under sanitizers.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
function(add_python_test name)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  add_test(NAME "${folder}:${name}" COMMAND "${SYSTEM_PYTHON}" -B
    "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run_tests.py" "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set_tests_properties("${folder}:${name}" PROPERTIES LABELS "${folder};${ARGN}" SKIP_RETURN_CODE 77
    TIMEOUT 600 ENVIRONMENT "TWINBENCH_ROOT=${twinbench_BINARY_DIR}")
endfunction()

foreach(name findings exports names resume sharing shards outputs privacy disturbance
    types study_keys device_time gate import)
  add_python_test(${name} harness)
endforeach()
foreach(name browser figures guards kills slurm structure one_file tuning commits)
  add_python_test(${name})
endforeach()
