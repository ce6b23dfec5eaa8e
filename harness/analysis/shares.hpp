// A case's speed against its device's limits.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "record/record.hpp"

namespace twinbench::harness {

struct Resource {
  std::string_view name;  ///< as `Share` has it
  double Cost::* amount;
  std::string_view unit;   ///< of its rate
  std::string_view limit;  ///< reads well after "of"
};

inline constexpr std::array resources{
    Resource{"bytes", &Cost::bytes, "B/s", "memory"},
    Resource{"float_operations", &Cost::float_operations, "FLOP/s", "float"},
    Resource{"double_operations", &Cost::double_operations, "FLOP/s", "double"}};

/// A resource's limit is the highest rate of it among the `limits` of the case's device. Only a
/// case that passed and does the problem's own work has a share.
std::optional<Share> share_of_limit(const CaseRecord& record, std::span<const Limit> limits);

}  // namespace twinbench::harness
