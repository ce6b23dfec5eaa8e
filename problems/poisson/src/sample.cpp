#include <twinbench/common/detail/ranges.hpp>
#include <twinbench/poisson/sample.hpp>

#include "kernels.hpp"

namespace twinbench::poisson {
namespace {

template <class Real>
void sample_rates(Rates<Real> rates, RandomStream stream, std::span<std::int32_t> counts,
                  Method method, const CpuOptions& options) {
  constexpr std::size_t grain = 2048;
  rates.require_size(counts.size());
  dispatch(options.instruction_set, [&](auto set) {
    const auto draw = [&](std::size_t begin, std::size_t end) {
      detail::sample_range<set()>(rates, method, stream, counts.data(), begin, end);
    };
    twinbench::detail::balanced_ranges(counts.size(), grain, options.threads, draw);
  });
}

}  // namespace

void sample(Rates<float> rates, RandomStream stream, std::span<std::int32_t> counts, Method method,
            const CpuOptions& options) {
  sample_rates(rates, stream, counts, method, options);
}

void sample(Rates<double> rates, RandomStream stream, std::span<std::int32_t> counts, Method method,
            const CpuOptions& options) {
  sample_rates(rates, stream, counts, method, options);
}

}  // namespace twinbench::poisson
