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

template <class Element>
std::span<const Element> elements_of(const ArrayView& array) {
  return {reinterpret_cast<const Element*>(array.data), array.layout.bytes() / sizeof(Element)};
}

/// In a type that holds every value of `Element`, and the difference of any two.
template <class Element>
auto widened(Element element) {
  if constexpr (sdk::detail::is_complex<Element>) {
    return std::complex<double>(element);
  } else {
    return static_cast<std::conditional_t<sizeof element == 8, long double, double>>(+element);
  }
}

template <class Element>
std::string format_element(Element element) {
  if constexpr (sdk::detail::is_complex<Element>) {
    return fmt::format("{}{:+}i", element.real(), element.imag());
  } else {
    return fmt::format("{}", +element);
  }
}

/// Two steps of a 16-bit float and one of an 8-bit float. Complex results, such as those of a
/// Fourier transform, gather the rounding of many operations.
template <class Element>
constexpr double usual_rtol() {
  if constexpr (sdk::detail::is_small_float<Element>) {
    return sizeof(Element) * Element::epsilon;
  } else if constexpr (sdk::detail::is_complex<Element>) {
    return sizeof(Element) == sizeof(std::complex<float>) ? 1e-5 : 1e-12;
  }
  return 0;
}

/// An element that is near 0 by cancellation has the rounding error of an ordinary one. A fixed
/// number would pass an array of zeros wherever all the right values are small.
template <class Element>
double usual_atol(std::span<const Element> expected) {
  constexpr std::size_t sample_size = 1024;
  std::vector<double> sizes;
  // The stride is odd, so that it does not keep to one column.
  for (std::size_t index = 0; index < expected.size(); index += expected.size() / sample_size | 1) {
    if (const auto size = static_cast<double>(std::abs(widened(expected[index])));
        std::isfinite(size)) {
      sizes.push_back(size);
    }
  }
  std::ranges::sort(sizes);
  const double atol = sizes.empty() ? 0 : usual_rtol<Element>() * sizes[sizes.size() / 2];
  if constexpr (sdk::detail::is_small_float<Element>) {
    // Below its normal range, such a float moves in steps of its least value.
    return std::max<double>(atol, std::bit_cast<Element>(decltype(Element::bits){1}));
  }
  return atol;
}

/// For two unequal numbers.
template <class Number>
double error_ratio(Number value, Number expected, double rtol, double atol) {
  const auto is_nan = [](Number number) { return std::isnan(std::abs(number)); };
  if (is_nan(value) && is_nan(expected)) {
    return 0;
  }
  const auto error = std::abs(value - expected);
  return std::isfinite(error) ? static_cast<double>(error / (atol + rtol * std::abs(expected)))
                              : infinity;
}

template <class Element>
void compare_elements(const ArrayView& output, const ArrayView& reference,
                      const Tolerance& tolerance, Check& check) {
  const std::span values = elements_of<Element>(output);
  const std::span expected = elements_of<Element>(reference);
  const double rtol = tolerance.rtol.value_or(usual_rtol<Element>());
  const double atol = tolerance.atol ? *tolerance.atol : usual_atol(expected);
  std::size_t worst = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (+values[index] != +expected[index]) {
      const double ratio =
          error_ratio(widened(values[index]), widened(expected[index]), rtol, atol);
      worst = ratio > check.value ? index : worst;
      check.value = std::max(check.value, ratio);
    }
  }
  if (check.value > 0) {
    check.detail = fmt::format("{} is {} and the reference's is {}, with rtol {:g} and atol {:g}",
                               element_name(output.layout, worst), format_element(values[worst]),
                               format_element(expected[worst]), rtol, atol);
  }
}

}  // namespace

std::vector<Check> compare_with_reference(const std::vector<ArrayView>& outputs,
                                          const std::vector<ArrayView>& reference,
                                          const Tolerance& tolerance) {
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
      compare_elements<Element>(output, *expected, tolerance, check);
    });
  }
  return checks;
}

}  // namespace twinbench::harness
