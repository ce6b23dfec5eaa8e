// Poisson draws from a library that has the C++ standard's engines and distributions.
#pragma once

#include <twinbench/common/cpu.hpp>
#include <twinbench/sdk.hpp>

#include <algorithm>
#include <cstdint>
#include <random>

namespace twinbench::peers {

template <class Engine, class Distribution>
class EnginePeer {
 public:
  explicit EnginePeer(const sdk::Setup& setup) {
    if (setup.real("rate") == 0) {
      throw sdk::Declined("its distribution needs a rate above 0");
    }
  }

  void run(const sdk::Call& call) const {
    const auto counts = call.output<std::int32_t>("counts");
    const double rate = call.real("rate");
    const std::uint64_t seed = call.seed();
    parallel_ranges(
        counts.size(), piece, static_cast<int>(call.integer("threads")),
        [&](std::size_t begin, std::size_t end) {
          for (std::size_t first = begin; first < end; first += piece) {
            std::seed_seq words{seed, seed >> 32, first / piece};
            Engine engine(words);
            Distribution distribution(rate);
            for (std::int32_t& count : counts.subspan(first, std::min(piece, end - first))) {
              count = distribution(engine);
            }
          }
        });
  }

 private:
  /// Each piece has its own engine, so threads do not change the draws. Seeding one costs as
  /// much as a few hundred draws.
  static constexpr std::size_t piece = 65536;
};

}  // namespace twinbench::peers
