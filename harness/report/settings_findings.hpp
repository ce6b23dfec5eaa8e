// The best settings, in words and as YAML that can be pasted into a spec.
#pragma once

#include <string>

#include "analysis/best_settings.hpp"
#include "report/findings.hpp"

namespace twinbench::harness {

/// "softmax rows=1024, cuda"
std::string settings_subject(const BestSettings& best);

Answer describe_best(const BestSettings& best);

/// "{lanes: 8, tile: 32}", in which any text stays text.
std::string values_as_yaml(const Values& values);

}  // namespace twinbench::harness
