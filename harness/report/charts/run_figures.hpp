// The charts of a run. The report and the SVG files have the same ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "analysis/run_analysis.hpp"

namespace twinbench::harness {

enum class Topic : std::uint8_t { sweep, returns, progress, threads, split, batch };

/// It points into the analysis, and costs little until it is drawn.
struct Figure {
  Topic topic = Topic::sweep;
  std::size_t sweep = 0;  ///< for that topic, its place in the analysis
  std::string name;       ///< says what it shows, in users' own text
  std::function<std::string()> draw;
};

/// The problem and the parameters that tell the point from the others.
std::string point_subject(const PooledPoint& point);

/// In the order of the topics.
std::vector<Figure> plan_figures(const RunAnalysis& analysis);

}  // namespace twinbench::harness
