add_test_program(common OPTIMISED USES twinbench::common Boost::headers)
twinbench_add_simd_sources(common_tests lanes_simd.cpp)
