#include "study/provenance.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>
#include <random>

#include "base/digest.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "record/privacy.hpp"

namespace twinbench::harness {
namespace {

/// For a manifest, it also covers the files beside it that its commands name, and for a source the
/// user's own headers.
std::string plugin_hash(const Plugin& plugin) {
  const std::string own =
      plugin.sources.empty() ? digest_file(plugin.path) : plugin.sources.at(plugin.path);
  std::string all = own;
  for (const auto& [path, hash] : plugin.sources) {
    all += path != plugin.path ? hash : "";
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
  return all == own ? own : digest_bytes(std::as_bytes(std::span(all)));
}

std::optional<std::string> ask_git(const std::filesystem::path& folder,
                                   const std::vector<std::string>& words) {
  // A repository's own configuration may name a command as its monitor.
  std::vector<std::string> command{
      "git", "-C", folder, "-c", "core.fsmonitor=false", "--no-optional-locks"};
  command.insert(command.end(), words.begin(), words.end());
  return output_of(command);
}

}  // namespace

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

  const std::optional<std::string> head =
      ask_git(spec_path.parent_path(), {"rev-parse", "--verify", "--quiet", "HEAD"});
  header.commit = commit.value_or(std::string(trim(head.value_or(""))));
  header.dirty =
      head && !ask_git(spec_path.parent_path(), {"status", "--porcelain", "--untracked-files=no"})
                   .value_or("")
                   .empty();

  header.version = program_version();
  header.compiler = program_compiler();
  header.machines = {bench.recorded_machine()};
  for (const Plugin& plugin : bench.catalog().plugins) {
    const std::filesystem::path& root = bench.installation().root;
    header.plugins.push_back(
        {plugin.name, plugin.version,
         plugin.shipped ? std::filesystem::path(plugin.path).lexically_relative(root).string()
                        : recorded_path(plugin.path),
         plugin_hash(plugin), without_absolute_paths(plugin.build)});
  }
  for (const auto& [given, path] : plan.files) {
    header.files.push_back({given, digest_file(path)});
  }
  return header;
}

}  // namespace twinbench::harness
