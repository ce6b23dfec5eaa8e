// What a language reads named values from, and writes them to. <twinbench/bindings.h> has the
// rules.
#pragma once

#include <twinbench/bindings.h>

#include <optional>
#include <string>
#include <variant>

#include "bindings/memory.hpp"
#include "worker/protocol/messages.hpp"

struct TwinbenchExchange {};

namespace twinbench::harness {

struct CsvText {
  std::string text;
};

/// Text is as a spec would have it.
using Offer = std::variant<std::string, CsvText, StridedArray>;

class Exchange : public TwinbenchExchange {
 public:
  Exchange() = default;
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  virtual ~Exchange() = default;

  virtual void put(const std::string& name, Offer offer) = 0;

  /// Makes an entry of a group the current one, or returns null.
  const TwinbenchView* show(std::int32_t group, std::size_t index);

  [[nodiscard]] const HeldArray& current() const { return current_; }

 protected:
  /// The case whose facts, parameters and settings are shown.
  [[nodiscard]] virtual const VisitTask& shown_task() const = 0;
  [[nodiscard]] virtual std::string help() const { return {}; }
  [[nodiscard]] virtual std::optional<HeldArray> array_at(std::int32_t group,
                                                          std::size_t index) const = 0;

 private:
  const TwinbenchView* show_value(Argument argument);
  const TwinbenchView* show_array(HeldArray array);

  Value value_;
  HeldArray current_;
  TwinbenchView view_{};
};

/// The file that a command gives to Python's module; empty for any other command.
std::string script_of(const VisitTask& task);

}  // namespace twinbench::harness
