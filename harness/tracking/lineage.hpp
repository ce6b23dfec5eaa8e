// Puts a history's occasions in the order of their commits, along one branch.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "store/observation.hpp"

namespace twinbench::harness {

/// Sets each occasion's `place`, removes those of other branches, and gives their number. The first
/// of `folders` whose repository has a measured commit decides. Without a `branch`, it is the one
/// that is checked out. Commits that no repository knows keep the order in which each was first
/// measured. Throws `InputError` if there is no such `branch`.
std::size_t follow_branch(std::map<std::int64_t, Occasion>& occasions,
                          const std::vector<std::filesystem::path>& folders,
                          const std::string& branch);

}  // namespace twinbench::harness
