# Implementations that skip the work, and honest ones that look as if they might. The Python test
# `guards` and scripts/measure/guards.py run them from these specs.
set(folder ${test_dir}/guards)
twinbench_add_plugin(guards_fixture OUTPUT_NAME guards
  SOURCES problems.cpp sloppy.cpp honest.cpp CUDA_SOURCES kernels.cu LIBRARIES twinbench::common)
twinbench_place(guards_fixture ${folder} ${test_placement})
foreach(file sloppy.yaml honest.yaml python/plugin.yaml python/implementations.py)
  configure_file(${file} "${twinbench_BINARY_DIR}/${folder}/${file}" COPYONLY)
endforeach()
if(TWINBENCH_BUNDLE_TESTS)
  install(FILES sloppy.yaml honest.yaml DESTINATION ${folder})
  install(DIRECTORY python DESTINATION ${folder})
endif()
