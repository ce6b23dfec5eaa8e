// The units of imported values.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace twinbench::harness {

/// How many of a unit of time make a second; nothing for any other unit.
std::optional<double> units_in_a_second(std::string_view unit);

/// A unit as a multiple of the one that all its kind share: ms/op is 0.001 s, and MB/s is 1e6 B/s.
struct BaseUnit {
  std::string name;
  double multiple = 1;
};

/// A unit that is not known is its own base.
BaseUnit base_unit(std::string_view unit);

/// Whether it counts something in a span of time, as ops/s and Hz do.
bool is_rate(std::string_view unit);

}  // namespace twinbench::harness
