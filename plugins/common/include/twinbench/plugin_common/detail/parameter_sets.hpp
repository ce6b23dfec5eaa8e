// `parameter_sets`: a CSV file with a column for each parameter that it sets, and a row for each
// member of a batch.
#pragma once

#include <twinbench/sdk.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::plugins::detail {

struct ParameterSets {
  std::vector<std::string> names;
  std::vector<std::vector<double>> columns;
  std::vector<std::size_t> lines;  ///< of each row

  /// The column of that name, in any letter case, or null.
  [[nodiscard]] const std::vector<double>* find(std::string_view name) const;
};

/// Null if the point has none. Throws `sdk::InvalidParameter` with the file, the line and the
/// cause.
std::shared_ptr<const ParameterSets> parameter_sets_of(const sdk::Arguments& point);

/// Refuses a column that is none of `parameters`, and a value that its parameter cannot take. An
/// element of a vector has a column such as `name1`.
void check_parameter_sets(const sdk::Arguments& point, std::span<const sdk::Parameter> parameters);

/// What a value of an integer, a real or a vector's element must be; empty if it is that.
std::string demand_on(const sdk::Parameter& parameter, double value);

inline sdk::Parameter parameter_sets_parameter() {
  return sdk::file("parameter_sets",
                   "a CSV file with a column for each parameter that it sets, and a row for each "
                   "member of a batch")
      .opt_in();
}

}  // namespace twinbench::plugins::detail
