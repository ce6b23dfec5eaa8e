// From what a spec gives for a parameter to the values that it stands for.
#pragma once

#include <cstddef>
#include <vector>

#include "base/declarations.hpp"
#include "spec/yaml_tree.hpp"

namespace twinbench::harness {

inline constexpr std::size_t most_cases = 100'000;
inline constexpr std::size_t most_range_values = 1'000'000;

/// One value of the parameter's type, within its range.
Value read_value(const Node& node, const Parameter& parameter);

/// The values of a single value, a list or a range, without repeats. For the `threads` setting,
/// `all` is given as no value.
std::vector<Value> read_axis(const Node& node, const Parameter& parameter);

/// As above, for one of a spec's many axes. Adds the numbers that ranges stand for to
/// `range_values`, and refuses the range that takes it above `most_range_values`.
std::vector<Value> read_axis(const Node& node, const Parameter& parameter,
                             std::size_t& range_values);

}  // namespace twinbench::harness
