add_library(twinbench_sdk INTERFACE)
twinbench_export_library(sdk)
target_compile_features(twinbench_sdk INTERFACE cxx_std_20)
target_compile_options(twinbench_sdk INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>")
