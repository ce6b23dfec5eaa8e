// Time, throughput and speed-up along one sweep.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "report/charts/run_figures.hpp"

namespace twinbench::harness {

/// Gives an implementation the same look in every chart of a problem.
class LineStyles {
 public:
  explicit LineStyles(const RunAnalysis& analysis);

  [[nodiscard]] std::size_t of(const CaseRecord& record) const;

 private:
  std::map<std::string, std::map<std::string, std::size_t>> styles_;  // by problem, then label
};

/// For a point that is in no sweep, one chart of its times.
std::vector<Figure> sweep_figures(const RunAnalysis& analysis, std::size_t index,
                                  const std::shared_ptr<const LineStyles>& styles);

}  // namespace twinbench::harness
