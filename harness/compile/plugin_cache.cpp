#include "compile/plugin_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/console.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::filesystem::path cache_folder() {
  return user_cache() / "plugins";
}

/// The description, and then a line for each file with its hash and its path, the library first.
std::optional<BuiltPlugin> read_listing(const std::filesystem::path& listing,
                                        const std::filesystem::path& source) {
  const std::string own_folder = source.parent_path() / "";
  std::istringstream lines(read_system_file(listing));
  BuiltPlugin built;
  std::getline(lines, built.description);
  std::string path;
  for (std::string hash; lines >> hash && std::getline(lines.ignore(), path);) {
    if (std::error_code unreachable;
        !std::filesystem::is_regular_file(path, unreachable) || digest_file(path) != hash) {
      return std::nullopt;
    }
    if (built.library.empty()) {
      built.library = path;
    } else if (path.starts_with(own_folder)) {
      built.sources[path] = hash;
    }
  }
  return built.sources.contains(source) ? std::optional(built) : std::nullopt;
}

void mark_as_used(const std::filesystem::path& file) {
  std::error_code read_only;
  last_write_time(file, std::filesystem::file_time_type::clock::now(), read_only);
}

void remove_unused_files(const std::filesystem::path& folder) {
  const auto long_ago = std::filesystem::file_time_type::clock::now() - std::chrono::days(30);
  for (const std::filesystem::directory_entry& file : std::filesystem::directory_iterator(folder)) {
    if (std::error_code gone; file.last_write_time(gone) < long_ago && !gone) {
      remove(file, gone);
    }
  }
}

}  // namespace

bool is_source_file(const std::filesystem::path& path) {
  constexpr std::array endings{".cpp", ".cc", ".cxx", ".cu", ".c"};
  return std::ranges::count(endings, path.extension().string()) > 0;
}

const BuiltPlugin& PluginCache::get(const std::filesystem::path& source, const Values& constants) {
  std::unique_lock lock(members_);
  if (!toolchain_) {
    toolchain_ = Toolchain::find(gpu_);
  }
  std::shared_future<BuiltPlugin>& known = known_[{source, constants}];
  if (!known.valid()) {
    known = std::async(std::launch::deferred, &PluginCache::find_or_build, this, source, constants);
  }
  const std::shared_future<BuiltPlugin> own = known;
  lock.unlock();
  return own.get();
}

BuiltPlugin PluginCache::find_or_build(const std::filesystem::path& source,
                                       const Values& constants) {
  const Recipe recipe(source, constants, *toolchain_, installation_);
  const std::string key = cache_folder() / digest_text(cpu_ + recipe.fingerprint());
  const std::string listing = key + ".inputs";
  std::optional<BuiltPlugin> built = read_listing(listing, source);
  constexpr int most_builds = 3;  // of a file that is being edited meanwhile
  for (int builds = 0; !built && builds < most_builds; ++builds) {
    try {
      require_writable(listing);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(
          error.what() +
          std::string("; XDG_CACHE_HOME chooses another folder for compiled plugins"));
    }
    // The lock only spares a second process the work. Without it, both write whole files.
    const std::optional<Descriptor> lock = lock_file(key + ".lock");
    if (built = read_listing(listing, source); built) {
      break;
    }
    remove_unused_files(cache_folder());
    print_message(fmt::format("Compiling {}{}{}.\n", printable(source.filename().string()),
                              constants.empty() ? "" : " with ", format_values(constants, " ")));
    const Build build = run_build(recipe, jobs_);
    print_message(constants.empty() ? build.warnings : "");
    const std::string hash = digest_text(build.library);
    const std::string library = fmt::format("{}-{}.so", key, hash);
    write_file(library, build.library);
    std::string text = fmt::format("{}\n{} {}\n", build.description, hash, library);
    for (const auto& [path, input_hash] : build.inputs) {
      text += fmt::format("{} {}\n", input_hash, path);
    }
    write_file(listing, text);
    built = read_listing(listing, source);
  }
  if (!built) {
    throw std::runtime_error(source.string() +
                             ", or a file that it includes, keeps changing while it is compiled");
  }
  mark_as_used(listing);
  mark_as_used(built->library);
  // A virtual environment with twinbench in it may lie beside the user's file.
  std::erase_if(built->sources, [&](const auto& entry) {
    return entry.first.starts_with((recipe.headers() / "twinbench/").string()) ||
           entry.first.starts_with((installation_.root / "lib/libtwinbench_").string());
  });
  return *built;
}

}  // namespace twinbench::harness
