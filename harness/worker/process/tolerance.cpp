#include "worker/process/tolerance.hpp"

#include <twinbench/sdk/element_types.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace twinbench::harness {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::string element_name(const ArrayLayout& layout, std::size_t flat_index) {
  std::vector<std::size_t> indices(layout.shape.size());
  for (std::size_t axis = indices.size(); axis-- > 0;) {
    indices[axis] = flat_index % layout.shape[axis];
    flat_index /= layout.shape[axis];
  }
  return indices.empty() ? layout.name
                         : fmt::format("{}[{}]", layout.name, fmt::join(indices, ", "));
}

/// For two unequal numbers, in long double, which holds any 64-bit integer.
double error_ratio(long double value, long double expected, double rtol, double atol) {
  if (std::isnan(value) && std::isnan(expected)) {
    return 0;
  }
  if (!std::isfinite(value) || !std::isfinite(expected)) {
    return infinity;
  }
  return static_cast<double>(std::abs(value - expected) / (atol + rtol * std::abs(expected)));
}

template <class Element>
void compare_elements(const ArrayView& output, const ArrayView& reference, double rtol, double atol,
                      Check& check) {
  const auto* values = reinterpret_cast<const Element*>(output.data);
  const auto* expected = reinterpret_cast<const Element*>(reference.data);
  const std::size_t count = output.layout.bytes() / sizeof(Element);
  std::size_t worst = 0;
  for (std::size_t index = 0; index < count; ++index) {
    if (values[index] != expected[index]) {
      const double ratio = error_ratio(values[index], expected[index], rtol, atol);
      worst = ratio > check.value ? index : worst;
      check.value = std::max(check.value, ratio);
    }
  }
  if (check.value > 0) {
    check.detail = fmt::format("{} is {} and the reference's is {}, with rtol {} and atol {}",
                               element_name(output.layout, worst), +values[worst], +expected[worst],
                               rtol, atol);
  }
}

}  // namespace

std::vector<Check> compare_with_reference(const std::vector<ArrayView>& outputs,
                                          const std::vector<ArrayView>& reference, double rtol,
                                          double atol) {
  std::vector<Check> checks;
  for (const ArrayView& output : outputs) {
    const auto expected = std::ranges::find(reference, output.layout.name,
                                            [](const ArrayView& view) { return view.layout.name; });
    if (expected == reference.end()) {
      continue;
    }
    Check& check = checks.emplace_back(Check{output.layout.name + "_tolerance", 0, 1});
    if (output.layout.shape != expected->layout.shape) {
      check.value = infinity;
      check.detail = fmt::format("{} is {} and the reference's is {}", output.layout.name,
                                 output.layout.describe(), expected->layout.describe());
      continue;
    }
    sdk::detail::visit_element_type(output.layout.type, [&]<class Element>(Element /*zero*/) {
      compare_elements<Element>(output, *expected, rtol, atol, check);
    });
  }
  return checks;
}

}  // namespace twinbench::harness
