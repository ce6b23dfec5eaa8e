#include "plan/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "plan/manifest.hpp"

namespace twinbench::harness {
namespace {

namespace fs = std::filesystem;

std::string conflict(const Catalog& catalog, const std::string& what, std::size_t first,
                     std::size_t second) {
  return fmt::format("{} is defined by both {} and {}; remove or rename one", what,
                     catalog.plugins[first].path, catalog.plugins[second].path);
}

template <class Declared>
const Declared* find_unique(const Catalog& catalog, const std::vector<const Declared*>& all,
                            const std::string& name, const std::string& what,
                            const std::string& absence) {
  const Declared* found = nullptr;
  std::vector<std::string> names;
  for (const Declared* candidate : all) {
    names.push_back(candidate->name);
    if (candidate->name == name && found != nullptr) {
      throw InputError(conflict(catalog, what, found->plugin, candidate->plugin));
    }
    found = candidate->name == name ? candidate : found;
  }
  if (found == nullptr) {
    throw InputError(absence + suggest(name, names));
  }
  return found;
}

Plugin describe_plugin(const fs::path& file, const std::string& installation,
                       const Workers& workers) {
  if (file.filename() == manifest_name) {
    return read_manifest(file);
  }
  if (is_script(file)) {
    constexpr double patience = 120;  // for importing a large package
    const ManifestTask task{
        file, installation, {"python3", "-m", "twinbench", "./" + file.filename().string()}};
    return read_script_manifest(workers.perform(task, {"loading", patience}), file);
  }
  constexpr double patience = 30;
  return workers.perform(DescribeTask{file}, {"loading", patience});
}

}  // namespace

void Catalog::add(Plugin plugin) {
  for (Problem& declared : plugin.problems) {
    declared.plugin = plugins.size();
    for (Plugin& earlier : plugins) {
      if (earlier.shipped && !plugin.shipped) {
        declared.replaces_shipped |= std::erase_if(earlier.problems, [&](const Problem& one) {
                                       return one.name == declared.name;
                                     }) > 0;
        std::erase_if(earlier.implementations,
                      [&](const Implementation& one) { return one.problem == declared.name; });
      }
    }
  }
  for (Implementation& declared : plugin.implementations) {
    declared.plugin = plugins.size();
    if (const Problem* own = find_by_name(plugin.problems, declared.problem)) {
      declared.knows = names_of(own->parameters);
    }
  }
  plugins.push_back(std::move(plugin));
}

std::vector<const Problem*> Catalog::problems() const {
  std::vector<const Problem*> found;
  for (const Plugin& plugin : plugins) {
    for (const Problem& declared : plugin.problems) {
      found.push_back(&declared);
    }
  }
  std::ranges::stable_sort(found, {}, &Problem::name);
  return found;
}

std::vector<const Implementation*> Catalog::implementations(const std::string& problem) const {
  std::vector<const Implementation*> found;
  for (const bool own : {true, false}) {
    for (const Plugin& plugin : plugins) {
      for (const Implementation& declared : plugin.implementations) {
        if (declared.problem == problem &&
            own == (find_by_name(plugin.problems, problem) != nullptr)) {
          found.push_back(&declared);
        }
      }
    }
  }
  return found;
}

const Problem& Catalog::problem(const std::string& name) const {
  return *find_unique(*this, problems(), name, "the problem " + quote(name),
                      "there is no problem " + quote(name));
}

const Implementation& Catalog::implementation(const std::string& problem,
                                              const std::string& name) const {
  return *find_unique(*this, implementations(problem), name,
                      fmt::format("the implementation '{}/{}'", problem, name),
                      fmt::format("{} has no implementation {}", problem, quote(name)));
}

std::vector<std::string> Catalog::conflicts() const {
  std::vector<std::string> messages;
  std::map<std::string, std::size_t> owners;
  const auto claim = [&](const std::string& what, std::size_t plugin) {
    if (const auto [owner, fresh] = owners.emplace(what, plugin); !fresh) {
      messages.push_back(conflict(*this, what, owner->second, plugin));
    }
  };
  for (const Plugin& plugin : plugins) {
    for (const Problem& declared : plugin.problems) {
      claim("the problem " + quote(declared.name), declared.plugin);
    }
    for (const Implementation& declared : plugin.implementations) {
      claim(fmt::format("the implementation '{}/{}'", declared.problem, declared.name),
            declared.plugin);
    }
  }
  return messages;
}

std::vector<std::string> Catalog::orphans() const {
  std::vector<std::string> known;
  for (const Problem* declared : problems()) {
    known.push_back(declared->name);
  }
  std::vector<std::string> messages;
  for (const Plugin& plugin : plugins) {
    for (const Implementation& declared : plugin.implementations) {
      if (std::ranges::count(known, declared.problem) == 0) {
        messages.push_back(fmt::format("{}: '{}' implements the unknown problem '{}'{}",
                                       plugin.path, declared.name, declared.problem,
                                       suggest(declared.problem, known)));
      }
    }
  }
  return messages;
}

std::vector<fs::path> plugin_files(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) {
    return fs::exists(path, error) ? std::vector{fs::canonical(path)} : std::vector<fs::path>{};
  }
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    const fs::path file = entry.is_directory(error) ? entry.path() / manifest_name : entry.path();
    if ((file.extension() == ".so" || file.filename() == manifest_name) &&
        fs::is_regular_file(file, error)) {
      files.push_back(fs::canonical(file));
    }
  }
  std::ranges::sort(files);
  return files;
}

Catalog load_catalog(const std::vector<fs::path>& files, const Workers& workers, PluginCache& cache,
                     const std::vector<fs::path>& shipped) {
  Catalog catalog;
  catalog.installation = cache.installation().root;
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    if (!seen.insert(file).second) {
      continue;
    }
    const BuiltPlugin built = is_source_file(file) ? cache.get(file) : BuiltPlugin{file, {}, {}};
    try {
      Plugin plugin = describe_plugin(built.library, catalog.installation, workers);
      plugin.path = file;
      plugin.library = built.library;
      plugin.sources = built.sources;
      plugin.build = built.description.empty() ? plugin.build : built.description;
      plugin.shipped = std::ranges::count(shipped, file) > 0;
      catalog.add(std::move(plugin));
    } catch (const InputError& error) {
      catalog.unusable[file] = error.what();
    } catch (const WorkerFailure& failure) {
      catalog.unusable[file] = fmt::format("{}: {}", file.string(), failure.what());
    }
    // A script was named, and so is wanted, as a source that does not compile was.
    if (is_script(file) && catalog.unusable.contains(file)) {
      throw InputError(catalog.unusable[file]);
    }
  }
  return catalog;
}

}  // namespace twinbench::harness
