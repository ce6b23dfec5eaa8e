#include "study/provenance.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>
#include <random>

#include "base/digest.hpp"
#include "base/text.hpp"
#include "record/privacy.hpp"
#include "tracking/git.hpp"

namespace twinbench::harness {
namespace {

/// The same in every clone of its repository. A password may stand before the remote's host.
std::string label_of_spec(const std::filesystem::path& path,
                          const std::optional<Repository>& repository) {
  constexpr std::size_t digits = 8;
  std::string identity = weakly_canonical(path);
  if (repository) {
    const std::string origin =
        repository->ask({"config", "remote.origin.url"}).value_or(repository->root());
    identity = origin.substr(origin.find('@') + 1) + ' ' +
               weakly_canonical(path).lexically_relative(repository->root()).string();
  }
  return digest_text(identity).substr(0, digits);
}

}  // namespace

std::string plugin_identity(const Plugin& plugin) {
  const std::string own =
      plugin.sources.empty() ? digest_file(plugin.path) : plugin.sources.at(plugin.path);
  std::string all = own;
  for (const auto& [path, hash] : plugin.sources) {
    all += path != plugin.path ? hash : "";
  }
  for (const std::string& library : plugin.loads) {
    constexpr std::uintmax_t largest_to_read = std::uintmax_t{64} << 20;
    const std::uintmax_t size = std::filesystem::file_size(library);
    all += size <= largest_to_read ? digest_file(library) : std::to_string(size);
  }
  for (const Implementation& implementation : plugin.implementations) {
    for (const std::filesystem::path word : implementation.command) {
      const auto file = std::filesystem::path(plugin.path).parent_path() / word;
      std::error_code ignored;
      if (word.is_relative() && is_regular_file(file, ignored)) {
        all += digest_file(file);
      }
    }
  }
  return all == own ? own : digest_text(all);
}

RunHeader make_header(const Bench& bench, const Spec& spec, const Plan& plan,
                      const std::optional<std::string>& commit) {
  RunHeader header;
  const std::tm now = fmt::gmtime(std::time(nullptr));
  header.id = fmt::format("{:%Y%m%d-%H%M%S}-{:06x}", now, std::random_device()() >> 8);
  header.started = fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", now);
  header.name = spec.name;
  header.spec = plan.with_recorded_names(spec.text);
  const std::filesystem::path spec_path = std::filesystem::absolute(spec.path).lexically_normal();
  header.spec_path = recorded_path(spec_path);

  const std::optional<Repository> repository = Repository::around(spec_path.parent_path());
  const std::string head = repository ? repository->find_commit("HEAD").value_or("") : "";
  header.spec_label = label_of_spec(spec_path, repository);
  header.commit = commit.value_or(head);
  header.dirty = !head.empty() && repository->is_dirty();

  header.version = program_version();
  header.compiler = program_compiler();
  header.machines = {bench.recorded_machine()};
  for (const Plugin& plugin : bench.catalog().plugins) {
    const std::filesystem::path& root = bench.installation().root;
    header.plugins.push_back(
        {plugin.name, plugin.version,
         plugin.shipped ? std::filesystem::path(plugin.path).lexically_relative(root).string()
                        : recorded_path(plugin.path),
         plugin_identity(plugin), without_absolute_paths(plugin.build)});
  }
  for (const auto& [given, path] : plan.files) {
    header.files.push_back({given, digest_file(path)});
  }
  return header;
}

}  // namespace twinbench::harness
