// An implementation in the language whose process this is. It returns arrays of its own, which are
// converted to the problem's outside the timed calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bindings/exchange.hpp"
#include "worker/process/plugin/buffered_runner.hpp"

namespace twinbench::harness {

class HostedRunner : public BufferedRunner, public Exchange {
 public:
  HostedRunner(const VisitTask& task, TwinbenchStep step, std::string library)
      : BufferedRunner(task), step_(step), library_(std::move(library)) {}

  void put(const std::string& name, Offer offer) override;
  void say(std::string message) { said_ = std::move(message); }
  void want_device_inputs() { device_inputs_ = driver() != nullptr; }

  [[nodiscard]] std::string library() const override { return library_; }
  Values setup() override;
  void allocate() override;
  void upload(std::uint64_t seed) override;
  [[nodiscard]] bool transfers() const override { return driver() != nullptr; }
  void poison(std::byte /*pattern*/) override {}
  void call(Phase phase, std::int64_t calls, std::uint64_t seed) override;
  Outputs outputs() override;
  std::string inspect(std::uint64_t seed) override;
  std::vector<Check> faults(const std::vector<ArrayView>& pristine_inputs) override;
  void teardown() override;

 private:
  [[nodiscard]] const VisitTask& shown_task() const override { return task(); }
  [[nodiscard]] std::optional<HeldArray> array_at(std::int32_t group,
                                                  std::size_t index) const override;

  /// Throws unless the step returns DONE or `also_allowed`.
  std::int32_t take_step(std::int32_t step, std::uint64_t seed = 0,
                         std::int32_t also_allowed = TWINBENCH_DONE);
  void download();

  struct Staging {
    Mapping memory;
    std::size_t bytes = 0;
  };

  TwinbenchStep step_;
  std::string library_;
  std::string said_;
  bool device_inputs_ = false;
  bool downloaded_ = false;
  std::optional<std::string> shortfall_;
  std::string rearranged_input_;
  std::map<std::string, StridedArray> given_;  // on the host, once they are downloaded
  std::map<std::string, Staging> staging_;
  std::vector<HeldArray> converted_;
};

}  // namespace twinbench::harness
