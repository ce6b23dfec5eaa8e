// The CPU kernels of the built-in models.
#include <twinbench/pomdp/detail/instantiate_simd.hpp>
#include <twinbench/pomdp/rocksample.hpp>
#include <twinbench/pomdp/tables.hpp>
#include <twinbench/pomdp/tiger.hpp>

TWINBENCH_COMPILE_MODEL(pomdp, twinbench::pomdp::Tiger)
TWINBENCH_COMPILE_MODEL(pomdp, twinbench::pomdp::RockSample)
TWINBENCH_COMPILE_MODEL(pomdp, twinbench::pomdp::TableModel)
