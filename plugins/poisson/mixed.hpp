// Bringing draws at different rates to one law, so that they can be tested together.
//
// If k is drawn at a rate whose distribution function is F, and v is uniform, then
// F(k - 1) + v (F(k) - F(k - 1)) is uniform. That number is put in cells that narrow towards both
// tails, where samplers go wrong.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "law.hpp"

namespace twinbench::poisson_checks {

/// The laws of some rates. A draw at any other is worked out alone, which is slower.
using Laws = std::unordered_map<double, Law>;

/// The laws of the first distinct `rates`, as many as are worth their memory.
template <class Real>
Laws tabulate(std::span<const Real> rates);

class UniformCells {
 public:
  explicit UniformCells(const Laws& laws);

  /// The cells' law, with their normal scores as positions.
  [[nodiscard]] static Law law();

  /// The cell of the draw at `index`; negative if that count is all but impossible.
  [[nodiscard]] std::int64_t cell(double rate, std::int32_t count, std::uint64_t index) const;

 private:
  struct Steps {
    std::int64_t first;
    std::vector<CountChances> steps;
  };

  [[nodiscard]] CountChances step(double rate, std::int32_t count) const;

  std::unordered_map<double, Steps> tables_;
};

}  // namespace twinbench::poisson_checks
