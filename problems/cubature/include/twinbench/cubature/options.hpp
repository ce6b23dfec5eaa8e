// What is asked of an integrator, and what it answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::cubature {

/// A bound for each of 1 to 30 axes. Bounds may be infinite, and each reversed pair negates the
/// integral.
struct Box {
  std::vector<double> lower;
  std::vector<double> upper;

  static Box cube(int dimensions, double from = 0, double to = 1);

  [[nodiscard]] int dimensions() const { return static_cast<int>(lower.size()); }
  bool operator==(const Box&) const = default;
};

enum class Method : std::uint8_t {
  automatic,  ///< holds two of the others against each other
  adaptive,   ///< bisection with a rule of degree 9, or Gauss-Kronrod in one dimension
  vegas,      ///< importance sampling with randomly shifted lattices
  suave,      ///< the same in each region of a subdivision
};

/// Takes "auto", "adaptive", "vegas" or "suave". Throws `std::invalid_argument` for another name.
Method parse_method(std::string_view name);
std::string_view to_string(Method method);

/// Each component is to be within max(atol, rtol * |integral|).
struct Options {
  Method method = Method::automatic;
  double rtol = 1e-3;
  double atol = 0;
  std::int64_t max_evaluations = 1'000'000'000;
  std::int64_t max_memory = std::int64_t{1} << 30;  ///< in bytes, for regions, maps and their sums
};

enum class Status : std::uint8_t {
  converged,
  budget_spent,
  memory_full,
  non_finite,  ///< the integrand is NaN or infinite over some volume, or a sum overflowed
  only_zeros,  ///< a component was 0 at every point tried, which may hide a narrow peak
  rounding,    ///< rounding error exceeds the tolerance, as for an integral of 0 without `atol`
};

struct Result {
  Status status = Status::budget_spent;
  std::vector<double> integral{};  ///< for each component
  std::vector<double> error{};     ///< an estimated bound for each; infinite if nothing is known
  std::int64_t evaluations = 0;
  Method method = Method::automatic;  ///< the one that gave `integral`
  std::vector<double> where{};        ///< a point at which the integrand was not finite

  [[nodiscard]] bool converged() const { return status == Status::converged; }
};

/// The results of many integrands over one box, as arrays by member.
struct BatchResult {
  static constexpr std::size_t max_members = std::size_t{1} << 24;

  std::size_t components = 1;
  std::vector<Status> status{};
  std::vector<double> integral{};  ///< by member and component
  std::vector<double> error{};     ///< likewise
  std::vector<std::int64_t> evaluations{};
  std::map<std::size_t, Result> hard{};  ///< the members that needed the whole integrator

  /// One member's.
  [[nodiscard]] Result operator[](std::size_t member) const;
};

/// A sentence on how it ended and, unless it converged, what might help.
std::string describe(const Result& result);

}  // namespace twinbench::cubature
