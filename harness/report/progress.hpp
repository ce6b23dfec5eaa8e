// How far a run has got, on standard error: a bar on a terminal, and plain lines elsewhere.
#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string>

#include "base/record.hpp"

namespace twinbench::harness {

/// One line of at most `width` columns. The time left assumes that all points take as long.
std::string format_bar(double share, double elapsed_seconds, const std::string& activity,
                       std::size_t width);

class Progress {
 public:
  explicit Progress(std::size_t points);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void visiting(const std::string& case_name, double share_of_point) const;
  /// Counts a point that an earlier process finished.
  void skip_point();
  void finished_point(std::span<const CaseRecord> cases);

 private:
  std::size_t points_;
  std::size_t finished_ = 0;
  std::size_t skipped_ = 0;
  bool terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace twinbench::harness
