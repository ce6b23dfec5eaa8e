// The GPU kernels of the built-in models, and of QMDP.
#include <twinbench/pomdp/detail/instantiate_cuda.cuh>
#include <twinbench/pomdp/detail/qmdp_agent.hpp>
#include <twinbench/pomdp/rocksample.hpp>
#include <twinbench/pomdp/tables.hpp>
#include <twinbench/pomdp/tiger.hpp>

TWINBENCH_COMPILE_MODEL(pomdp, twinbench::pomdp::Tiger)
TWINBENCH_COMPILE_MODEL(pomdp, twinbench::pomdp::RockSample)
TWINBENCH_COMPILE_MODEL(pomdp, twinbench::pomdp::TableModel)

namespace twinbench::pomdp::detail {
namespace {

/// The beliefs of a block's threads are interleaved, so that a warp reads neighbouring words.
__global__ void roll_out_qmdp(const TableModel model, const __grid_constant__ QmdpView view,
                              const RolloutCall call, double* scratch, Totals* partial) {
  double* own = scratch + std::size_t{blockIdx.x} * blockDim.x * view.scratch_size() + threadIdx.x;
  play_episodes(model, call, partial, [&] { return QmdpAgent(view, own, blockDim.x); });
}

}  // namespace

const void* qmdp_kernel() {
  return reinterpret_cast<const void*>(roll_out_qmdp);
}

}  // namespace twinbench::pomdp::detail
