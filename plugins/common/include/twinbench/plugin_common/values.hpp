// A point's parameters as they are for one of the `values` of `vary`, or for one of its
// `parameter_sets`.
#pragma once

#include <twinbench/plugin_common/batch.hpp>
#include <twinbench/sdk.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace twinbench::plugins {

/// The default of an integer or real parameter.
inline double default_number(const sdk::Parameter& parameter) {
  const auto* whole = std::get_if<std::int64_t>(&parameter.default_value);
  return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(parameter.default_value);
}

class Values {
 public:
  /// Without an index they are the point's own, as if nothing were varied. `declared` supplies the
  /// defaults that a point lacks while it is being resolved.
  explicit Values(const sdk::Arguments& point, std::optional<std::size_t> index = std::nullopt,
                  std::span<const sdk::Parameter> declared = {})
      : point_(point),
        index_(index),
        declared_(declared),
        sets_(index ? detail::parameter_sets_of(point) : nullptr) {}

  [[nodiscard]] bool has(std::string_view name) const {
    return point_.has(name) || column(name) != nullptr ||
           (index_ && point_.has("vary") && point_.text("vary") == name);
  }

  /// An integer or real parameter.
  [[nodiscard]] double real(std::string_view name) const {
    if (const std::vector<double>* own = column(name)) {
      return (*own)[*index_];
    }
    for (const sdk::Parameter& parameter : declared_) {
      if (parameter.name == name && !has(name) && parameter.default_value.index() != 0) {
        return default_number(parameter);
      }
    }
    return index_ ? value_at(point_, name, *index_) : number_of(point_, name);
  }

  [[nodiscard]] int integer(std::string_view name) const { return static_cast<int>(real(name)); }

  /// A vector of `size` numbers, for which one number may stand. Throws `sdk::InvalidParameter`.
  template <std::size_t size>
  [[nodiscard]] std::array<double, size> vector(const std::string& name) const {
    const std::span<const double> given = point_.vector(name);
    if (given.size() != 1 && given.size() != size) {
      throw sdk::InvalidParameter(name, name + " must have " + std::to_string(size) + " numbers");
    }
    std::array<double, size> numbers{};
    for (std::size_t place = 0; place < size; ++place) {
      const std::vector<double>* own = sets_ ? column(name + std::to_string(place + 1)) : nullptr;
      numbers[place] = own != nullptr ? (*own)[*index_] : given[place % given.size()];
    }
    return numbers;
  }

  /// For parameters of the other kinds, which cannot be varied.
  [[nodiscard]] const sdk::Arguments& point() const { return point_; }

 private:
  [[nodiscard]] const std::vector<double>* column(std::string_view name) const {
    return sets_ ? sets_->find(name) : nullptr;
  }

  sdk::Arguments point_;
  std::optional<std::size_t> index_;
  std::span<const sdk::Parameter> declared_;
  std::shared_ptr<const detail::ParameterSets> sets_;
};

}  // namespace twinbench::plugins
