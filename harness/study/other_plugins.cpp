#include "study/other_plugins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/console.hpp"
#include "base/digest.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "study/provenance.hpp"

namespace twinbench::harness {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// The files at any depth, the shallowest first, leaving out hidden folders.
Paths files_below(const std::filesystem::path& folder,
                  const std::function<bool(const std::filesystem::path&)>& is_wanted) {
  using Walk = std::filesystem::recursive_directory_iterator;
  std::multimap<int, std::filesystem::path> found;
  std::error_code error;
  for (Walk walk(folder, std::filesystem::directory_options::skip_permission_denied, error);
       walk != Walk(); walk.increment(error)) {
    if (walk->path().filename().string().starts_with('.')) {
      walk.disable_recursion_pending();
    } else if (std::error_code ignored; walk->is_regular_file(ignored) && is_wanted(walk->path())) {
      found.emplace(walk.depth(), canonical(walk->path()));
    }
  }
  Paths paths;
  for (const auto& [depth, path] : found) {
    paths.push_back(path);
  }
  return paths;
}

/// Another library is never loaded to find out, since that would run its code.
bool is_plugin_file(const std::filesystem::path& path) {
  return path.filename() == "plugin.yaml" ||
         (path.extension() == ".so" &&
          read_system_file(path).find("twinbench_plugin_entry") != std::string::npos);
}

Paths plugin_files_of_build(const Bench& ours, const std::filesystem::path& place) {
  if (!is_directory(place)) {
    return plugin_files(place);
  }
  for (const std::filesystem::path& root : {place, place / "build"}) {
    if (const auto plugins = Installation{root}.plugins(); is_directory(plugins)) {
      return plugin_files(plugins);
    }
  }
  Paths files = plugin_files(place);
  std::erase_if(files, std::not_fn(is_plugin_file));
  for (const std::filesystem::path& file : files_below(place, is_plugin_file)) {
    // This build may lie inside that folder, and is not its own rival.
    if (std::ranges::count(ours.catalog().plugins, file.string(), &Plugin::path) == 0) {
      files.push_back(file);
    }
  }
  return files;
}

}  // namespace

OtherPlugins find_other_plugins(const Bench& ours, const std::filesystem::path& place) {
  const Catalog found = ours.load_plugins(plugin_files_of_build(ours, place));
  for (const auto& [file, message] : found.unusable) {
    print_message(fmt::format("twinbench: ignoring {}\n", message));
  }
  OtherPlugins other{place, place, {}};
  for (const Plugin& plugin : found.plugins) {
    const auto twin = std::ranges::find_if(other.plugins, [&](const Plugin& one) {
      return one.name == plugin.name && std::filesystem::path(one.path).filename() ==
                                            std::filesystem::path(plugin.path).filename();
    });
    if (twin == other.plugins.end()) {
      other.plugins.push_back(plugin);
    } else if (std::ranges::count(twin->path, '/') == std::ranges::count(plugin.path, '/') &&
               plugin_identity(*twin) != plugin_identity(plugin)) {
      throw InputError(
          fmt::format("--against: {} and {} are two builds of one plugin; name the folder of one",
                      twin->path, plugin.path));
    }
  }
  if (other.plugins.empty()) {
    throw InputError(
        fmt::format("--against: {} has no plugin that loads; give a build folder, a folder of "
                    "plugins, or a plugin's source",
                    quote(place.string())));
  }
  return other;
}

std::vector<std::string> find_shared_code(const Plugin& ours, const Plugin& theirs,
                                          const OtherPlugins& other) {
  std::vector<std::string> cautions;
  for (const std::filesystem::path library : theirs.loads) {
    if (std::ranges::count(ours.loads, library.string()) == 0) {
      continue;
    }
    const Paths copies = files_below(other.folder, [&](const std::filesystem::path& file) {
      return file.filename() == library.filename() && digest_file(file) != digest_file(library);
    });
    if (!copies.empty()) {
      throw InputError(fmt::format(
          "{} loads this build's {}, and not its own {}, so both sides would run the same code. "
          "Build it where it stands, or link it with a run path that starts with $ORIGIN",
          theirs.path, library.string(), copies[0].string()));
    }
    cautions.push_back(fmt::format("Both sides load the same {}, so no change in it is measured.",
                                   library.filename().string()));
  }
  return cautions;
}

}  // namespace twinbench::harness
