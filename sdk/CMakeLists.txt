add_library(twinbench_sdk INTERFACE)
twinbench_export_library(sdk)
target_compile_features(twinbench_sdk INTERFACE cxx_std_20)
target_compile_options(twinbench_sdk INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>")

twinbench_ship_files(${TWINBENCH_DATA_DIR}/python/twinbench python/twinbench/*)
foreach(template problem implementation)
  twinbench_ship_files(${TWINBENCH_DATA_DIR}/templates/${template} templates/${template}/*)
endforeach()
