#include "commits/project.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

bool is_in_tree(const std::filesystem::path& path) {
  return path.is_relative() && *path.lexically_normal().begin() != "..";
}

bool lies_in(const std::string& file, const std::filesystem::path& tree) {
  return file.starts_with(canonical(tree).string() + '/');
}

ProjectOptions with_own_plugins(ProjectOptions options) {
  if (!options.has_own_plugins()) {
    throw InputError(
        "no plugin comes from the commits; give --plugin-path a path from the repository's root, "
        "such as build/plugins or kernel.cu");
  }
  return options;
}

}  // namespace

bool ProjectOptions::has_own_plugins() const {
  return std::ranges::any_of(
      plugin_paths, [](const std::string& path) { return !path.empty() && is_in_tree(path); });
}

Project::Project(const Repository& repository, ProjectOptions options)
    : repository_(repository),
      options_(with_own_plugins(std::move(options))),
      trees_(repository, options_.build) {}

const PlannedSpec& Project::at(const std::string& commit) {
  const std::filesystem::path tree = trees_.built(commit);
  if (const auto known = studies_.find(commit); known != studies_.end()) {
    return known->second;
  }
  std::vector<std::string> paths;
  for (const std::string& path : options_.plugin_paths) {
    const bool is_own = !path.empty() && is_in_tree(path);
    if (paths.emplace_back(is_own ? tree / path : std::filesystem::path(path));
        is_own && plugin_files(paths.back()).empty()) {
      throw BuildFailure(fmt::format(
          "the commit has no plugin at {}{}", quote(path),
          options_.build.empty() ? "; commit it, or give --build" : " after its build"));
    }
  }
  std::optional<Bench> bench;
  try {
    bench = options_.open_bench(paths);
  } catch (const InputError& error) {
    if (std::string_view(error.what()).find(commit) == std::string_view::npos) {
      throw;  // it is about no file of the tree
    }
    throw BuildFailure(error.what());
  }
  StudyChoices choices = options_.choices;
  choices.commit = commit;
  try {
    return studies_.try_emplace(commit, choices, options_.spec, *bench).first->second;
  } catch (const InputError&) {
    for (const auto& [file, message] : bench->catalog().unusable) {
      if (lies_in(file, tree)) {
        throw BuildFailure(message);
      }
    }
    throw;
  }
}

RunHeader Project::header_at(const std::string& commit) {
  RunHeader header = at(commit).new_header();
  header.dirty = false;  // whatever the state of the user's own checkout
  return header;
}

std::vector<Plugin> Project::own_plugins(const std::string& commit) {
  std::vector<Plugin> plugins = at(commit).bench.catalog().plugins;
  const std::filesystem::path tree = trees_.built(commit);
  std::erase_if(plugins, [&](const Plugin& plugin) { return !lies_in(plugin.path, tree); });
  return plugins;
}

std::vector<CaseKey> Project::own_cases(const std::string& commit) {
  const PlannedSpec& study = at(commit);
  const std::filesystem::path tree = trees_.built(commit);
  std::set<CaseKey> keys;
  for (const PlannedPoint& point : study.plan.points) {
    for (const PlannedCase& planned : point.cases) {
      if (lies_in(study.bench.catalog().plugins[planned.implementation->plugin].path, tree)) {
        keys.insert({planned.name, point.measure.conditions.values()});
      }
    }
  }
  return {keys.begin(), keys.end()};
}

ComparedCase Project::compare(const std::string& before, const std::string& after,
                              const CaseKey& key, const PairingOptions& pairing) {
  PairingOptions chosen = pairing;
  chosen.chooses = [&](const PlannedPoint& point, const PlannedCase& planned) {
    return planned.name == key.name && point.measure.conditions.values() == key.conditions &&
           point.point.seed == options_.spec.seeds.at(0);
  };
  try {
    const OtherPlugins other{before, trees_.built(before), own_plugins(before)};
    const Comparison comparison =
        run_against(at(after), other, chosen, options_.start_progress).comparison;
    for (const std::string& caution : comparison.cautions) {
      if (said_.insert(caution).second) {
        print_warning(caution);
      }
    }
    return comparison.cases.at(0);
  } catch (const BuildFailure& failure) {
    return {.name = key.name, .reason = failure.what()};
  } catch (const InputError& error) {
    return {.name = key.name, .reason = error.what()};
  }
}

std::string pass_over(const Project& project, const std::string& commit,
                      const std::string& reason) {
  print_message(
      fmt::format("Skipping {}: {}\n", name_commit(project.repository(), commit), reason));
  return reason.substr(0, reason.find('\n'));
}

}  // namespace twinbench::harness
