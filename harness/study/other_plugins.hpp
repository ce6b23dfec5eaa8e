// The plugins of a build that is to be compared with this one.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "measure/bench.hpp"

namespace twinbench::harness {

struct OtherPlugins {
  std::string label;  ///< what to call that build
  std::filesystem::path folder;
  std::vector<Plugin> plugins;
};

/// `place` is a build tree, an installation, a checkout, a folder with plugins at any depth, or a
/// plugin. Throws `InputError` if it has no plugin that loads, or two builds of one.
OtherPlugins find_other_plugins(const Bench& ours, const std::filesystem::path& place);

/// What a comparison of these two builds of a plugin cannot see. Throws `InputError` if theirs
/// loads a library of ours in place of its own.
std::vector<std::string> find_shared_code(const Plugin& ours, const Plugin& theirs,
                                          const OtherPlugins& other);

}  // namespace twinbench::harness
