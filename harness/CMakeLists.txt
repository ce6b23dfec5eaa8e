find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS filesystem program_options GLOBAL)
find_package(benchmark 1.7 REQUIRED GLOBAL)
find_package(cereal REQUIRED GLOBAL)
find_package(date 3 REQUIRED GLOBAL)
find_package(fmt 9 REQUIRED GLOBAL)
find_package(muparser 2.3 REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
find_package(SQLite3 REQUIRED GLOBAL)
find_package(yaml-cpp 0.7 REQUIRED GLOBAL)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# A stage is one library and one translation unit, since most of the compile time goes on headers.
# No kernel lives here, so light optimisation saves build time and costs nothing that is measured.
# HOT stages handle whole arrays or every case of a plan, or hold the timing loop.
function(add_stage name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOT" "" "USES")
  string(REPLACE _ / folder ${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(harness_${name} STATIC ${sources})
  target_include_directories(harness_${name} PUBLIC .)
  target_link_libraries(harness_${name} PUBLIC ${arg_USES})
  target_compile_options(harness_${name} PRIVATE
    "$<$<CONFIG:Release>:$<IF:$<BOOL:${arg_HOT}>,-O1;-ftree-vectorize,-Og>>")
  set_target_properties(harness_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # Stages share precompiled headers where their options agree. Base has definitions of its own.
  set(owner analysis)
  if(arg_HOT)
    set(owner record)
  endif()
  if(name STREQUAL owner)
    target_precompile_headers(harness_${name} PRIVATE <algorithm> <chrono> <cmath> <filesystem>
      <functional> <map> <ranges> <set> <sstream> <variant> <fmt/format.h> <fmt/ranges.h>)
  elseif(NOT name STREQUAL base)
    target_precompile_headers(harness_${name} REUSE_FROM harness_${owner})
  endif()
endfunction()

add_stage(base HOT USES twinbench::sdk fmt::fmt Boost::headers ${XXHASH_LIBRARY})
target_link_libraries(harness_base PRIVATE date::date)
target_include_directories(harness_base SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(harness_base PRIVATE
  TWINBENCH_HAS_CUDA=$<BOOL:${TWINBENCH_WITH_CUDA}>
  TWINBENCH_VERSION="${twinbench_VERSION}"
  TWINBENCH_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
add_stage(record HOT USES harness_base nlohmann_json::nlohmann_json)
add_stage(analysis USES harness_record)
add_stage(store USES harness_analysis
  $<IF:$<TARGET_EXISTS:SQLite3::SQLite3>,SQLite3::SQLite3,SQLite::SQLite3>)
add_stage(spec
  USES harness_base muparser::muparser $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
add_stage(tracking HOT USES harness_spec harness_store)
add_stage(worker_protocol HOT USES harness_record cereal::cereal)
add_stage(worker_host USES harness_worker_protocol)
add_stage(compile USES harness_base)
add_stage(plan HOT USES harness_spec harness_worker_host harness_compile)
add_stage(machine USES harness_plan)
add_stage(measure USES harness_machine harness_analysis)
add_stage(study USES harness_measure harness_tracking)
add_stage(slurm USES harness_study)
add_stage(commits USES harness_study)
add_stage(report USES harness_commits)
add_stage(cli USES harness_slurm harness_report Boost::program_options)
add_stage(worker_process HOT
  USES harness_worker_protocol Boost::filesystem benchmark::benchmark ${CMAKE_DL_LIBS})
if(TWINBENCH_WITH_CUDA)
  # For NVTX, which is only headers.
  target_include_directories(harness_worker_process SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
target_compile_definitions(harness_worker_process PRIVATE
  TWINBENCH_CUDA_ROOT="$<$<BOOL:${TWINBENCH_WITH_CUDA}>:${CUDAToolkit_BIN_DIR}/..>")

if(TWINBENCH_SANITIZE)
  target_compile_definitions(harness_worker_process PRIVATE
    TWINBENCH_SANITIZER_RUNTIME="${sanitizer_runtime}:libstdc++.so.6")
endif()
add_stage(bindings HOT USES harness_worker_process harness_spec)

add_executable(twinbench main.cpp)
target_link_libraries(twinbench PRIVATE harness_cli)
twinbench_place(twinbench bin)

add_executable(twinbench-worker worker_main.cpp)
target_link_libraries(twinbench-worker PRIVATE harness_worker_process)
twinbench_place(twinbench-worker ${TWINBENCH_PRIVATE_DIR})

# What Python, R and Julia load. It exports only the functions of <twinbench/bindings.h>.
add_library(bindings_library MODULE bindings_main.cpp)
set_target_properties(bindings_library PROPERTIES OUTPUT_NAME twinbench)
target_link_libraries(bindings_library PRIVATE harness_bindings)
target_link_options(bindings_library PRIVATE "LINKER:-z,nodelete,--exclude-libs,ALL,--as-needed")
twinbench_place(bindings_library ${TWINBENCH_PRIVATE_DIR})
add_dependencies(twinbench twinbench-worker)
