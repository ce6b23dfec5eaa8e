// Numbers, durations and truth values as specs write them, read the same way in every locale.
#pragma once

#include <cstdint>
#include <string_view>

#include "spec/yaml_tree.hpp"

namespace twinbench::harness {

// Each refuses a node that is not of its type. `what` names the node in the message.

/// 1000000, 1e6, 1_000_000, 2^20, or a constant expression such as 4*1024.
std::int64_t read_integer(const Node& node, std::string_view what);

/// As above, a fraction, or an infinity; never NaN.
double read_real(const Node& node, std::string_view what);

bool read_bool(const Node& node, std::string_view what);

/// Seconds, from a number with one of the units ns, us, ms, s, min and h.
double read_duration(const Node& node, std::string_view what);

/// Bytes, above 0, from a number with one of the units MB, GB, TB, MiB, GiB and TiB.
double read_byte_count(const Node& node, std::string_view what);

}  // namespace twinbench::harness
