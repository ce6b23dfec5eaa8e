// What a plugin declares, as plain values. <twinbench/plugin.h> explains each field.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "base/value.hpp"

namespace twinbench::harness {

inline constexpr const char* cpu_device = "cpu";
inline constexpr const char* cuda_device = "cuda";

struct Parameter {
  std::string name;
  std::int32_t kind = 0;
  std::string help{};
  Value default_value{};
  bool required = false;
  bool is_size = false;
  bool is_compiled = false;
  bool is_opt_in = false;
  double minimum = -std::numeric_limits<double>::infinity();
  double maximum = std::numeric_limits<double>::infinity();
  std::vector<std::string> choices{};

  /// Whether this is the setting that takes `all` and defaults to it.
  [[nodiscard]] bool is_threads() const { return name == "threads" && kind == TWINBENCH_INTEGER; }
};

struct Item {
  std::string name;
  std::string help;
  bool optional = false;
  bool variable_length = false;
};

struct Problem {
  std::string name;
  std::string summary;
  std::int32_t revision = 0;
  std::vector<Parameter> parameters;
  std::vector<Item> inputs;
  std::vector<Item> outputs;
  std::vector<Item> checks;
  std::vector<Item> metrics;
  std::string reference;
  double rtol = 0;
  double atol = 0;
  bool random = false;
  bool resolves = false;       ///< it has a `resolve` step
  bool checks_itself = false;  ///< it is a command, and has a `check` step
  /// Empty for one in a shared library. A command may leave its lists of items empty, and then any
  /// name is allowed.
  std::vector<std::string> command{};
  std::size_t plugin = 0;  ///< its plugin's place in the catalog
  bool replaces_shipped = false;
};

struct Implementation {
  std::string problem;
  std::string name;
  std::string device;
  std::string summary;
  std::vector<Parameter> settings;
  bool repeatable = false;
  bool other_work = false;
  std::string same_bits_as;
  std::string unavailable;
  std::vector<std::string> command{};  ///< empty for one in a shared library
  std::vector<std::string> knows{};
  std::size_t plugin = 0;
};

struct Plugin {
  std::string name;
  std::string version;
  std::string build;
  std::string path;
  std::vector<Problem> problems;
  std::vector<Implementation> implementations;
  bool shipped = false;   ///< it is installed with twinbench
  std::string library{};  ///< what a worker is given: `path`, or what was built from that source
  /// For a source: the hash of it, and of each file of the user's own that it includes, by path.
  std::map<std::string, std::string> sources{};
  std::vector<std::string> loads{};  ///< the shared libraries that it brings, but for the system's
};

/// "0 to 1000000", "at least 1", "float, double"; empty if anything goes.
std::string describe_range(const Parameter& parameter);

/// Why `value`, which has the parameter's type, is not allowed; empty if it is.
std::string range_violation(const Parameter& parameter, const Value& value);

/// An implementation's settings, with defaults for those that `given` lacks.
std::vector<Argument> settle_settings(const Implementation& implementation, const Values& given,
                                      std::int64_t all_threads);

/// Those of `settings` that are compiled in, and are off their defaults.
Values constants_among(const std::vector<Argument>& settings, const Implementation& implementation);

/// Why an implementation cannot be given a point; empty unless it has a parameter that it does not
/// know.
std::string why_unknown_to(const Implementation& implementation, const Problem& problem,
                           const std::vector<Argument>& parameters);

/// The values, with the problem's defaults for those that they lack. Throws `InputError` if one
/// that is required is missing.
Values with_defaults(Values values, const Problem& problem);

/// Throws `std::invalid_argument`, naming the declaration, if one breaks the interface's rules.
void validate_declarations(const Plugin& plugin);

}  // namespace twinbench::harness
