// An implementation in a shared library, at one point. Its arrays are its user's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <twinbench/plugin.h>
#include "worker/process/plugin/plugin_call.hpp"
#include "worker/protocol/messages.hpp"

namespace twinbench::harness {

/// Its functions throw with the plugin's message, and none waits for the device.
class LibraryCase {
 public:
  /// `task` must outlive it. Its point and settings are read anew by each `setup`.
  explicit LibraryCase(const VisitTask& task);

  [[nodiscard]] const TwinbenchImplementation& steps() const { return steps_; }

  /// Returns the settings that it resolved. May throw `Declined`.
  Values setup(void* stream);

  /// Takes new values of the named parameters without a setup, if it can.
  [[nodiscard]] bool update(const std::vector<std::string>& changed);

  /// The outputs that it gives, with their largest shapes.
  [[nodiscard]] const std::vector<ArrayLayout>& outputs() const { return capacities_; }

  struct Arrays {
    std::vector<ArrayView> inputs;
    std::vector<ArrayView> outputs;
  };

  /// It must follow each `setup` or `update`. Only the implementation's own transfers see
  /// `on_host`.
  void bind(const Arrays& on_device, const Arrays& on_host);

  /// These move an array of `run`.
  void point_input(std::size_t index, void* data) const {
    PluginCall::point(run_->call.inputs, index, data);
  }
  void point_output(std::size_t index, void* data) const {
    PluginCall::point(run_->call.outputs, index, data);
  }

  void run(std::uint64_t seed);
  void upload(std::uint64_t seed);
  void download(std::uint64_t seed);

  /// What the last `run` gave: the part of each output that it filled, and whether it converged.
  [[nodiscard]] const std::vector<ArrayLayout>& filled() const { return filled_; }
  [[nodiscard]] bool converged() const { return outcome_ == TWINBENCH_DONE; }
  [[nodiscard]] const std::string& message() const { return run_->message; }

  void teardown();

 private:
  void describe_case(PluginCall& step) const;
  void offer_setup(PluginCall& step, Values& resolved);
  void set_length(const std::string& name, std::int64_t length);

  const VisitTask& task_;
  TwinbenchImplementation steps_;
  void* stream_ = nullptr;
  void* state_ = nullptr;
  std::optional<PluginCall> run_;
  std::optional<PluginCall> upload_;
  std::optional<PluginCall> download_;
  std::vector<ArrayLayout> capacities_;
  std::vector<ArrayLayout> filled_;
  std::int32_t outcome_ = TWINBENCH_DONE;
  bool is_set_up_ = false;
  bool shortened_ = false;
};

std::vector<ArrayView> without_data(const std::vector<ArrayLayout>& layouts);

}  // namespace twinbench::harness
