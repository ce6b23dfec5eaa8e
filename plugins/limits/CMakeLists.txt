twinbench_ship_plugin(limits SOURCES plugin.cpp CUDA_SOURCES fill.cu LIBRARIES twinbench::common)
