// A problem's steps, whether they are in a library or in a command.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <twinbench/plugin.h>
#include "worker/protocol/messages.hpp"

namespace twinbench::harness {

/// The C interface of a problem, and what keeps its `context` alive.
struct ProblemTable {
  TwinbenchProblem steps{};
  std::shared_ptr<void> owner{};
};

/// Presents a command as a library would present itself.
ProblemTable command_problem(const ProblemSource& source);

/// Gives the memory for an array that `prepare` adds, and may set its offset.
using PlaceArray = std::function<ArrayView(ArrayLayout)>;

/// Each function throws with the problem's message if a step fails.
class ProblemSteps {
 public:
  explicit ProblemSteps(const ProblemSource& source);

  [[nodiscard]] Resolution resolve(const std::vector<Argument>& parameters) const;

  /// `unused` has the bits of `TwinbenchCall::unused`.
  [[nodiscard]] Prepared prepare(const Point& point, const PlaceArray& place_input,
                                 const PlaceArray& place_oracle, std::uint32_t unused = 0) const;

  void admit(const Point& point, const std::vector<ArrayView>& inputs) const;

  /// Adds the problem's own checks and metrics to `judgement`.
  void check(const Point& point, bool converged, const std::vector<ArrayView>& inputs,
             const std::vector<ArrayView>& oracle, const std::vector<ArrayView>& outputs,
             Judgement& judgement) const;

 private:
  [[nodiscard]] Item item(const std::vector<Item>& items, const std::string& name) const;

  Problem declared_;
  ProblemTable table_;
};

}  // namespace twinbench::harness
