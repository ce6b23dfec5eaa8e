// How a plugin describes its problems and implementations. Use designated initialisers: later
// releases may add members. <twinbench/plugin.h> gives the full contract of each.
#pragma once

#include <twinbench/plugin.h>
#include <twinbench/sdk/calls.hpp>
#include <twinbench/sdk/steps.hpp>
#include <twinbench/sdk/values.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace twinbench::sdk {

/// A parameter or a setting. Made by the functions below, and refined by its own.
struct Parameter {
  std::string name{};
  std::string help{};
  std::int32_t kind = 0;
  Value default_value{};
  std::uint32_t flags = 0;
  double minimum = 0;
  double maximum = 0;
  std::vector<std::string> choices{};

  /// Both ends are allowed, and either may be infinite.
  [[nodiscard]] Parameter range(double low, double high) const {
    Parameter result = with(TWINBENCH_BOUNDED);
    result.minimum = low;
    result.maximum = high;
    return result;
  }

  [[nodiscard]] Parameter required() const { return with(TWINBENCH_REQUIRED); }

  /// Says that a call's time grows at least in proportion to it, so that a case can be skipped
  /// where smaller sizes show that it would pass its timeout.
  [[nodiscard]] Parameter size() const { return with(TWINBENCH_SIZE); }

  /// For a setting of a one-file plugin whose default is `TWINBENCH_CONSTANT(name, fallback)`. Each
  /// value that a spec gives it is then a build of its own.
  [[nodiscard]] Parameter compiled() const { return with(TWINBENCH_COMPILED); }

  /// For a parameter that a problem gains later. Where it is off its default, an implementation in
  /// another plugin is skipped, unless it lists the parameter in `knows`.
  [[nodiscard]] Parameter opt_in() const { return with(TWINBENCH_OPT_IN); }

 private:
  [[nodiscard]] Parameter with(std::uint32_t flag) const {
    Parameter result = *this;
    result.flags |= flag;
    return result;
  }
};

namespace detail {

template <class Type>
Parameter parameter(std::int32_t kind, std::string name, std::optional<Type> default_value,
                    std::string help) {
  Parameter result{.name = std::move(name), .help = std::move(help), .kind = kind};
  if (default_value) {
    result.default_value.emplace<Type>(std::move(*default_value));
  }
  return result;
}

}  // namespace detail

/// In place of a default: the parameter has none, or `resolve` supplies it.
inline constexpr std::nullopt_t no_default = std::nullopt;

inline Parameter boolean(std::string name, std::optional<bool> default_value, std::string help) {
  return detail::parameter(TWINBENCH_BOOL, std::move(name), default_value, std::move(help));
}

inline Parameter integer(std::string name, std::optional<std::int64_t> default_value,
                         std::string help) {
  return detail::parameter(TWINBENCH_INTEGER, std::move(name), default_value, std::move(help));
}

inline Parameter real(std::string name, std::optional<double> default_value, std::string help) {
  return detail::parameter(TWINBENCH_REAL, std::move(name), default_value, std::move(help));
}

inline Parameter text(std::string name, std::optional<std::string> default_value,
                      std::string help) {
  return detail::parameter(TWINBENCH_TEXT, std::move(name), std::move(default_value),
                           std::move(help));
}

inline Parameter choice(std::string name, std::optional<std::string> default_value,
                        std::vector<std::string> choices, std::string help) {
  Parameter result = text(std::move(name), std::move(default_value), std::move(help));
  result.kind = TWINBENCH_CHOICE;
  result.choices = std::move(choices);
  return result;
}

inline Parameter file(std::string name, std::string help) {
  return {.name = std::move(name), .help = std::move(help), .kind = TWINBENCH_FILE};
}

inline Parameter vector(std::string name, std::optional<std::vector<double>> default_value,
                        std::string help) {
  return detail::parameter(TWINBENCH_VECTOR, std::move(name), std::move(default_value),
                           std::move(help));
}

/// The usual setting of a threaded implementation. The host supplies the default.
inline Parameter threads() {
  constexpr double most_threads = 4096;
  return integer("threads", no_default, "threads to use").range(1, most_threads);
}

/// The usual setting of a CUDA implementation. Decline a value that the device cannot run.
inline Parameter block_size(std::optional<std::int64_t> default_value) {
  constexpr double largest_block = 65536;
  return integer("block_size", default_value, "threads in a CUDA block").range(1, largest_block);
}

/// An input, an output, a check or a metric.
struct Item {
  std::string name{};
  std::string help{};
  bool optional = false;         ///< for an output that an implementation may omit
  bool variable_length = false;  ///< for an output that may be shorter than its capacity
};

struct Problem {
  std::string name{};
  std::string summary{};
  std::int32_t revision = 1;
  std::vector<Parameter> parameters{};
  std::vector<Item> inputs{};
  std::vector<Item> outputs{};
  std::vector<Item> checks{};
  std::vector<Item> metrics{};
  std::string reference{};  ///< an implementation that the others must match, to rtol and atol
  double rtol = 0;
  double atol = 0;
  bool random = false;  ///< the outputs are random draws, so an implementation must use the seed
  std::function<void(const Resolution&)> resolve{};
  std::function<void(const Preparation&)> prepare{};
  std::function<void(const Checking&)> check{};
  std::function<void(const Admission&)> admit{};  ///< throws for a caller's inputs that are unfit
};

struct Implementation {
  std::string problem{};
  std::string name{};
  std::string device = "cpu";
  std::string summary{};
  std::vector<Parameter> settings{};
  bool repeatable = true;      ///< the same point and settings always give the same bits
  std::string same_bits_as{};  ///< an implementation whose bits it gives, at any settings
  bool other_work = false;     ///< another algorithm, so never a baseline
  Steps steps{};
  std::shared_ptr<void> context{};  ///< your own data, which every step sees as `abi().context`
  bool any_alignment =
      false;  ///< on the CPU it needs no arrays aligned to 64 bytes, so `load` copies none
  std::vector<std::string>
      knows{};  ///< the problem's `opt_in` parameters that it takes into account
};

}  // namespace twinbench::sdk
