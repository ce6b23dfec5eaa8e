// Poisson draws from a library that has the C++ standard's engines and distributions.
#pragma once

#include <twinbench/common/cpu.hpp>
#include <twinbench/sdk.hpp>

#include <algorithm>
#include <cstdint>
#include <random>

#include "../poisson/point.hpp"

namespace twinbench::peers {

template <class Engine, class Distribution, class Real>
void draw_piece(poisson::Rates<Real> rates, std::uint64_t seed, std::size_t first,
                std::span<std::int32_t> counts) {
  std::seed_seq words{seed, seed >> 32, first, first >> 32};
  Engine engine(words);
  // These distributions take only rates above 0.
  if (rates.data() == nullptr && rates[0] > 0) {
    Distribution distribution(rates[0]);
    std::ranges::generate(counts, [&] { return distribution(engine); });
    return;
  }
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const Real rate = rates[first + index];
    counts[index] = rate > 0 ? Distribution(rate)(engine) : 0;
  }
}

template <class Engine, class Distribution>
void run_engine_peer(const sdk::Call& call) {
  // Each piece has its own engine, so threads do not change the draws. Seeding one costs as much
  // as a few hundred draws.
  static constexpr std::size_t piece = 65536;
  const auto counts = call.output<std::int32_t>("counts");
  poisson_plugin::with_precision(call, [&]<class Real>(Real /*zero*/) {
    const poisson::Rates<Real> rates = poisson_plugin::rates_of<Real>(call);
    parallel_ranges(counts.size(), piece, static_cast<int>(call.integer("threads")),
                    [&](std::size_t begin, std::size_t end) {
                      for (std::size_t first = begin; first < end; first += piece) {
                        draw_piece<Engine, Distribution>(
                            rates, call.seed(), first,
                            counts.subspan(first, std::min(piece, end - first)));
                      }
                    });
  });
}

}  // namespace twinbench::peers
