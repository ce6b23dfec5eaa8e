// The best of the GPU against the best of the CPU, at one point.
#pragma once

#include <cstdint>
#include <optional>

#include "analysis/pooling.hpp"

namespace twinbench::harness {

enum class Transfers : std::uint8_t { without, with };

enum class Winner : std::uint8_t { cpu, neither, gpu };

struct DeviceComparison {
  const PooledCase* cpu = nullptr;
  const PooledCase* gpu = nullptr;
  double cpu_seconds = 0;
  Estimate ratio;  ///< the CPU's time over the GPU's, paired by seed and round
  /// The ratio's interval, or where the rounds are too few for one, its extremes.
  double low = 0;
  double high = 0;
  double least_seed = 0;  ///< the extremes of the ratio of each seed
  double greatest_seed = 0;

  [[nodiscard]] Winner winner() const;

  /// The calls after which the GPU has made up for its longer setup, and `more_seconds`. It means
  /// something only where the GPU wins.
  [[nodiscard]] double calls_to_repay(double more_seconds = 0) const;
};

/// The fastest on a device that passed with every seed and does the problem's own work, or null.
const PooledCase* best_case(const PooledPoint& point, bool on_cpu, Transfers transfers);

/// Of any two cases at one point; absent if they have no seed in common.
std::optional<DeviceComparison> compare_devices(const PooledCase& cpu, const PooledCase& gpu,
                                                Transfers transfers);

/// Absent unless each side has such a case. It points into `point`.
std::optional<DeviceComparison> compare_devices(const PooledPoint& point, Transfers transfers);

}  // namespace twinbench::harness
