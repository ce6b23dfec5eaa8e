find_package(OpenMP REQUIRED COMPONENTS CXX GLOBAL)

add_library(twinbench_common INTERFACE)
twinbench_export_library(common)
target_compile_features(twinbench_common INTERFACE cxx_std_20)
# Equal bits on every device need every fused multiply-add to be an explicit one. CMake 3.25
# cannot select C++20 for CUDA, so that is an option too.
target_compile_options(twinbench_common INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;-fmad=false;--expt-relaxed-constexpr>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-ffp-contract=off,-fopenmp>")
target_link_libraries(twinbench_common INTERFACE
  OpenMP::OpenMP_CXX $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
