// Exceptions with a meaning of their own. Any other exception fails the case with its message.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace twinbench::sdk {

/// Thrown by an implementation's setup: the case is skipped, with this reason.
class Declined : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown by a problem's `resolve`: the spec is refused, at the line that gives `parameter`.
class InvalidParameter : public std::runtime_error {
 public:
  InvalidParameter(std::string parameter, const std::string& message)
      : std::runtime_error(message), parameter_(std::move(parameter)) {}

  [[nodiscard]] const std::string& parameter() const { return parameter_; }

 private:
  std::string parameter_;
};

}  // namespace twinbench::sdk
