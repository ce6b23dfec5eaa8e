// A problem and one implementation in the caller's own process. Each call redoes only the steps
// that its values make stale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/installation.hpp"
#include "bindings/caller.hpp"
#include "bindings/given_values.hpp"
#include "worker/process/plugin/problem_steps.hpp"

namespace twinbench::harness {

/// Bad values throw `InputError`, and leave it usable.
class LoadedProblem : public Exchange {
 public:
  LoadedProblem(Installation installation, Inquiry inquiry, TwinbenchStep python_step);

  void begin() { pending_ = {}; }
  void put(const std::string& name, Offer offer) override;
  void keep();

  /// Returns a number that changes when the outputs' layouts do.
  std::int32_t plan(std::uint64_t seed);

  /// Follows `plan`.
  const CallResult& call(Destination destination);

  [[nodiscard]] const std::vector<ArrayLayout>& outputs() const { return caller_->outputs(); }

 private:
  [[nodiscard]] const VisitTask& shown_task() const override { return task_; }
  [[nodiscard]] std::string help() const override { return found_.help; }
  [[nodiscard]] std::optional<HeldArray> array_at(std::int32_t group,
                                                  std::size_t index) const override;

  [[nodiscard]] const Problem& problem() const { return found_.problem.declared; }
  [[nodiscard]] bool gives_all_inputs(const GivenValues& given) const;
  void write_file_arrays(GivenValues& given) const;
  [[nodiscard]] std::vector<Argument> resolve(const Values& given) const;
  void prepare(const GivenValues& given, std::uint64_t seed, bool fills_inputs);
  void adopt(Point point, Prepared prepared, const Values& given);
  void choose_inputs(GivenValues& given);

  Installation installation_;
  Inquiry inquiry_;
  TwinbenchStep python_step_;
  Lookup found_;
  ProblemSteps steps_;

  GivenValues kept_;
  std::vector<HeldArray> kept_arrays_;
  GivenValues pending_;
  std::optional<GivenValues> planned_;  // without arrays; absent after a failure

  VisitTask task_;
  std::vector<HeldArray> own_inputs_;
  std::uint64_t preparations_ = 0;
  bool has_own_inputs_ = false;
  std::unique_ptr<Caller> caller_;
  std::int32_t setups_ = 0;

  std::optional<std::uint64_t> seed_;  // of the planned call
  std::vector<CallInput> inputs_;
  std::vector<HeldArray> converted_inputs_;
  CallResult result_;
};

}  // namespace twinbench::harness
