# The readers' fuzz targets, which scripts/fuzz builds and runs.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR NOT TWINBENCH_HARNESS)
  message(FATAL_ERROR "TWINBENCH_FUZZ needs Clang and TWINBENCH_HARNESS")
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
set(instrumented -O1 -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link ${sanitizers})
foreach(stage base record spec plan analysis store)
  target_compile_options(harness_${stage} PRIVATE ${instrumented})
  target_link_options(harness_${stage} INTERFACE -fsanitize=fuzzer-no-link ${sanitizers})
endforeach()

function(add_fuzzer name stage)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL entry.cpp)
  target_include_directories(fuzz_${name} PRIVATE ..)
  target_compile_definitions(fuzz_${name} PRIVATE
    TWINBENCH_READER=${name}_reader TWINBENCH_READER_HEADER="fuzz/${name}_reader.hpp")
  target_compile_options(fuzz_${name} PRIVATE ${instrumented})
  target_link_libraries(fuzz_${name} PRIVATE harness_${stage})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_fuzzer(spec plan)
add_fuzzer(csv store)
add_fuzzer(json store)
add_fuzzer(npy base)
