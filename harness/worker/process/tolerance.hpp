// The check for a problem that has nothing to compare with but a reference implementation.
#pragma once

#include <vector>

#include "base/arrays.hpp"
#include "base/tolerance.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

/// A check for each output that both have. Its value is the worst element's error over its
/// allowance, atol + rtol * |reference|, and its limit is 1. NaN matches only NaN. docs/plugins.md
/// gives each type's own tolerance.
std::vector<Check> compare_with_reference(const std::vector<ArrayView>& outputs,
                                          const std::vector<ArrayView>& reference,
                                          const Tolerance& tolerance);

}  // namespace twinbench::harness
