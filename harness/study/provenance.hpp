// What a run records so that it can be repeated.
#pragma once

#include <optional>
#include <string>

#include "measure/bench.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

/// The hash of a plugin and of what it brings: the libraries that it loads, a source's own headers,
/// and the files beside a manifest that its commands name. A vendor's huge library counts by its
/// size.
std::string plugin_identity(const Plugin& plugin);

/// A new run's header, with every plugin of the catalog in the catalog's order. The commit is
/// `commit` if given, and otherwise that of the repository that holds the spec.
RunHeader make_header(const Bench& bench, const Spec& spec, const Plan& plan,
                      const std::optional<std::string>& commit);

}  // namespace twinbench::harness
