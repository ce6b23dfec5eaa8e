// Fills arrays with Poisson draws that may each have their own rate, on the CPU. For many draws at
// one rate, <twinbench/poisson/table.hpp> is faster.
#pragma once

#include <twinbench/common/cpu.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/poisson/bulk.hpp>

#include <cstdint>
#include <span>

namespace twinbench::poisson {

/// Element i is `sample_at<method>(rates[i], stream, i)`, so an invalid rate gives `invalid_count`.
/// Inversion uses SIMD, and every method uses threads. Throws `std::invalid_argument` if `rates` is
/// an array of another size than `counts`.
void sample(Rates<float> rates, RandomStream stream, std::span<std::int32_t> counts,
            Method method = Method::inversion, const CpuOptions& options = {});
void sample(Rates<double> rates, RandomStream stream, std::span<std::int32_t> counts,
            Method method = Method::inversion, const CpuOptions& options = {});

}  // namespace twinbench::poisson
