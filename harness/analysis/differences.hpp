// What differs between the circumstances of two runs.
#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"

namespace twinbench::harness {

struct Difference {
  std::string topic;  ///< machine, build or file
  std::string name;
  std::string recorded;
  std::string now;
};

/// In the machine, the program, the plugins and libraries that their cases used, and the files.
std::vector<Difference> find_differences(const RunRecord& recorded, const RunRecord& now);

}  // namespace twinbench::harness
