// The host's half of a call into a plugin.
#pragma once

#include <twinbench/plugin.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "base/arrays.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

const TwinbenchHost& host_table();

/// What a step may ask of the host. A request whose handler is empty, or throws, fails the step.
struct Handlers {
  std::function<void(const TwinbenchValue&)> set_value;
  std::function<void*(ArrayLayout)> add_input;
  std::function<void*(ArrayLayout)> add_oracle;
  std::function<void(ArrayLayout)> add_output;
  std::function<void(double rtol, double atol)> set_tolerance;
  std::function<void(Work)> set_work;
  std::function<void(Cost)> set_cost;
  std::function<void(const std::string&, std::int64_t)> set_length;
  std::function<void(const std::string&)> omit_output;
  std::function<void(Check)> add_check;
  std::function<void(const TwinbenchValue&)> add_metric;
};

/// Owns a `TwinbenchCall` and all that it points to. It may be used for many calls.
class PluginCall {
 public:
  PluginCall(std::string name, void* context, const std::vector<Argument>& parameters);
  PluginCall(const PluginCall&) = delete;
  PluginCall& operator=(const PluginCall&) = delete;

  /// A list for one of the call's fields, which lasts as long as this step.
  const TwinbenchValue* const* list(const std::vector<Argument>& arguments);
  const TwinbenchArray* const* list(const std::vector<ArrayView>& arrays);

  /// Moves an array of such a list.
  static void point(const TwinbenchArray* const* list, std::size_t index, void* data) {
    const_cast<TwinbenchArray*>(list[index])->data = data;
  }

  /// Takes what the plugin returned, and throws with the plugin's message unless it is DONE or
  /// `also_allowed`.
  void finish(std::int32_t status, std::int32_t also_allowed = TWINBENCH_DONE) const {
    if (!misuse.empty() || (status != TWINBENCH_DONE && status != also_allowed)) {
      fail(status);
    }
  }

  TwinbenchCall call{};
  Handlers handlers;
  std::string message;
  std::string blamed;
  std::string misuse;

 private:
  [[noreturn]] void fail(std::int32_t status) const;

  std::string name_;
  std::deque<Argument> arguments_;
  std::deque<TwinbenchValue> values_;
  std::deque<std::vector<const TwinbenchValue*>> value_lists_;
  std::deque<ArrayLayout> layouts_;
  std::deque<TwinbenchArray> arrays_;
  std::deque<std::vector<const TwinbenchArray*>> array_lists_;
};

}  // namespace twinbench::harness
