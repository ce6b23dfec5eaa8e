// The problem `multiply_add`.
#include <twinbench/plugin_common/cpu_settings.hpp>
#include <twinbench/plugin_common/detail/erased_model.hpp>

#include "parts.hpp"
#include "simd_kernels.hpp"

namespace twinbench::limits {
namespace {

using plugins::detail::with_precision;

constexpr std::uint64_t distinct_starts = 1021;

std::int64_t start_of(std::size_t chain, std::uint64_t seed) {
  return static_cast<std::int64_t>((chain + seed) % distinct_starts);
}

void prepare_chains(const sdk::Preparation& point) {
  const std::int64_t chains = point.integer("chains");
  const double operations =
      2 * static_cast<double>(chains) * static_cast<double>(point.integer("steps"));
  point.set_work(operations, "operations");
  with_precision(point, [&]<class Real>(Real /*zero*/) {
    const auto starts = point.add_input<Real>("starts", {chains});
    for (std::size_t chain = 0; chain < starts.size(); ++chain) {
      starts[chain] = static_cast<Real>(start_of(chain, point.seed()));
    }
    point.add_output<Real>("ends", {chains});
    sdk::Cost cost;
    (std::is_same_v<Real, float> ? cost.float_operations : cost.double_operations) = operations;
    point.set_cost(cost);
  });
}

void check_chains(const sdk::Checking& point) {
  const std::int64_t gain = chain_addend * point.integer("steps");
  with_precision(point, [&]<class Real>(Real /*zero*/) {
    const auto ends = point.output<Real>("ends");
    double wrong = 0;
    for (std::size_t chain = 0; chain < ends.size(); ++chain) {
      wrong += ends[chain] == static_cast<Real>(start_of(chain, point.seed()) + gain) ? 0 : 1;
    }
    point.add_check("wrong_chains", wrong, 0);
  });
}

class CpuChains {
 public:
  explicit CpuChains(const sdk::Setup& setup) : options_(plugins::cpu_options(setup)) {}

  void run(const sdk::Call& call) const {
    const std::int64_t steps = call.integer("steps");
    with_precision(call, [&]<class Real>(Real /*zero*/) {
      const auto starts = call.input<Real>("starts");
      Real* ends = call.output<Real>("ends").data();
      dispatch(options_.instruction_set, [&](auto set) {
        parallel_ranges(starts.size(), chain_grain, options_.threads,
                        [&](std::size_t begin, std::size_t end) {
                          Kernels<set>::multiply_add(ends + begin, &starts[begin], end - begin,
                                                     {chain_factor, chain_addend, steps});
                        });
      });
    });
  }

 private:
  CpuOptions options_;
};

}  // namespace

void declare_arithmetic(sdk::Plugin& plugin) {
  plugin.add_problem(
      {.name = "multiply_add",
       .summary = "Chains of the fused multiply-add x * 1 + 3, which is two operations",
       .parameters =
           {sdk::integer("chains", 131'072, "independent of each other").range(1, 0x1p32).size(),
            sdk::integer("steps", 4096, "in each chain").range(1, 0x1p22).size(),
            sdk::choice("precision", "float", {"float", "double"}, "of the arithmetic")},
       .inputs = {{"starts", "real[chains]"}},
       .outputs = {{"ends", "real[chains]"}},
       .checks = {{"wrong_chains", "the number that do not end at their exact value"}},
       .prepare = prepare_chains,
       .check = check_chains});
  plugin.add_implementation({.problem = "multiply_add",
                             .name = "cpu",
                             .summary = "twelve vectors of chains at once, on threads",
                             .settings = plugins::cpu_settings(),
                             .same_bits_as = "cpu",
                             .steps = sdk::steps<CpuChains>()});
  plugin.add_implementation({.problem = "multiply_add",
                             .name = "cuda",
                             .device = "cuda",
                             .summary = "eight chains a thread",
                             .same_bits_as = "cpu",
                             .steps = TWINBENCH_IF_CUDA(cuda_multiply_add_steps())});
}

}  // namespace twinbench::limits
