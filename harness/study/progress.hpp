// How a study tells its caller how far it has got.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "record/record.hpp"

namespace twinbench::harness {

class Progress {
 public:
  virtual ~Progress() = default;

  /// `fraction` is how much of the current point is done.
  virtual void visiting(const std::string& case_name, double fraction) = 0;

  /// Counts a point that an earlier process finished.
  virtual void skip_point() = 0;

  virtual void finished_point(std::span<const CaseRecord> cases) = 0;
};

/// Starts to show the progress of so many points, until the result is destroyed.
using StartProgress = std::function<std::unique_ptr<Progress>(std::size_t points)>;

}  // namespace twinbench::harness
