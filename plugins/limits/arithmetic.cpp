// The problem `multiply_add`.
#include <twinbench/plugin_common/cpu_settings.hpp>

#include "parts.hpp"
#include "simd_kernels.hpp"

namespace twinbench::limits {
namespace {

// The factor is 1 and every number is whole and below 2^24, so no step rounds and one that is left
// out shows. The terms are an input, so a compiler cannot shorten the chain.
constexpr std::int64_t addend = 3;
constexpr std::uint64_t distinct_starts = 1021;

std::int64_t start_of(std::size_t chain, std::uint64_t seed) {
  return static_cast<std::int64_t>((chain + seed) % distinct_starts);
}

template <class Action>
void with_real(const sdk::Arguments& point, const Action& action) {
  if (point.text("precision") == "float") {
    action(float{});
  } else {
    action(double{});
  }
}

void prepare_chains(const sdk::Preparation& point) {
  const std::int64_t chains = point.integer("chains");
  const double operations =
      2 * static_cast<double>(chains) * static_cast<double>(point.integer("steps"));
  point.set_work(operations, "operations");
  with_real(point, [&]<class Real>(Real /*zero*/) {
    const auto starts = point.add_input<Real>("starts", {chains});
    for (std::size_t chain = 0; chain < starts.size(); ++chain) {
      starts[chain] = static_cast<Real>(start_of(chain, point.seed()));
    }
    const auto terms = point.add_input<Real>("terms", {2});
    terms[0] = 1;
    terms[1] = addend;
    point.add_output<Real>("ends", {chains});
    sdk::Cost cost;
    (std::is_same_v<Real, float> ? cost.float_operations : cost.double_operations) = operations;
    point.set_cost(cost);
  });
}

void check_chains(const sdk::Checking& point) {
  const std::int64_t gain = addend * point.integer("steps");
  with_real(point, [&]<class Real>(Real /*zero*/) {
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
    with_real(call, [&]<class Real>(Real /*zero*/) {
      const auto starts = call.input<Real>("starts");
      const Real* terms = call.input<Real>("terms").data();
      Real* ends = call.output<Real>("ends").data();
      dispatch(options_.instruction_set, [&](auto set) {
        parallel_ranges(
            starts.size(), chain_grain, options_.threads, [&](std::size_t begin, std::size_t end) {
              Kernels<set>::multiply_add(ends + begin, &starts[begin], end - begin, terms, steps);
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
       .summary = "Independent chains of fused multiply-adds, each two operations",
       .parameters =
           {sdk::integer("chains", 131'072, "independent of each other").range(1, 0x1p32).size(),
            sdk::integer("steps", 4096, "in each chain").range(1, 0x1p22).size(),
            sdk::choice("precision", "float", {"float", "double"}, "of the arithmetic")},
       .inputs = {{"starts", "real[chains]"}, {"terms", "the factor and the addend: real[2]"}},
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
