// A plugin's library in this process, and its declarations.
#pragma once

#include <twinbench/plugin.h>

#include <string>
#include <vector>

#include "base/declarations.hpp"

namespace twinbench::harness {

/// The library is never unloaded.
class LoadedPlugin {
 public:
  /// Throws with the cause if the file is no plugin, or one that this host cannot use.
  explicit LoadedPlugin(const std::string& path);

  [[nodiscard]] const Plugin& declared() const { return declared_; }

  [[nodiscard]] TwinbenchProblem problem(const std::string& name) const;

  /// Throws `Declined` if one of `settings` is compiled in with another value.
  [[nodiscard]] TwinbenchImplementation steps_of(const Implementation& implementation,
                                                 const std::vector<Argument>& settings) const;

 private:
  Plugin declared_;
  std::vector<TwinbenchProblem> problems_;
  std::vector<TwinbenchImplementation> implementations_;
};

}  // namespace twinbench::harness
