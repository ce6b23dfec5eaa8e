add_test_program(common OPTIMISED USES twinbench::common)
twinbench_add_simd_sources(common_tests lanes_simd.cpp)
