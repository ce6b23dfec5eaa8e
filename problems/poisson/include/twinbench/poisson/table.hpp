// Poisson draws at one rate, from an alias table: Walker (1977), built as in Vose (1991).
#pragma once

#include <twinbench/common/cpu.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/poisson/table_view.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace twinbench::poisson {

/// The table for one rate. It leaves out tails whose probability is below 2^-50 in all, and holds
/// the rest in units of 2^-63. It is the same on every machine.
class Table {
 public:
  /// Throws `std::invalid_argument` unless 0 <= rate <= max_rate.
  explicit Table(double rate);

  /// Valid while this table lives.
  [[nodiscard]] TableView view() const {
    return {entries_.data(), remainders_.data(), static_cast<std::uint32_t>(entries_.size() - 1),
            first_};
  }

 private:
  std::vector<std::uint32_t> entries_;
  std::vector<std::uint32_t> remainders_;
  std::int32_t first_ = 0;
};

/// Fills `counts` with SIMD and threads. Element i is `sample_at(table.view(), stream, i)`.
void sample(const Table& table, RandomStream stream, std::span<std::int32_t> counts,
            const CpuOptions& options = {});

}  // namespace twinbench::poisson
