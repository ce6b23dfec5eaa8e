add_test_program(poisson_plugin OPTIMISED USES twinbench::poisson poisson_checks)
add_dependencies(poisson_plugin_tests twinbench)
ship_test_file(digests.yaml)
ship_test_file(gpu_digests.txt)
