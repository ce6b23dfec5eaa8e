#include "store/import/intake.hpp"

#include <algorithm>
#include <deque>
#include <fstream>
#include <future>

#include <iomanip>
#include "base/cores.hpp"
#include "base/errors.hpp"

namespace twinbench::harness {
namespace {

bool is_database(const std::string& path) {
  std::string start;
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) &&
         std::ifstream(path) >> std::setw(7) >> start && start == "SQLite";
}

void take_store(const std::string& path, const std::filesystem::path& store,
                const std::function<void(const ImportedFile&)>& take) {
  if (equivalent(path, store)) {
    throw InputError(path + " is the store itself; give another --store");
  }
  std::optional<Store> other;
  try {
    other.emplace(path, false);
  } catch (const std::runtime_error& error) {
    throw InputError(error.what());
  }
  other->hand_over(take);
}

}  // namespace

std::vector<ImportCount> import_files(const std::filesystem::path& store,
                                      const std::vector<std::string>& paths,
                                      const ImportOptions& options, bool replace) {
  // Parsing takes longer than storing, so other threads read the next files meanwhile.
  const std::size_t most_ahead = std::min<std::size_t>(allowed_cores().size() + 1, 4);
  std::deque<std::shared_future<std::optional<ImportedFile>>> ahead;
  std::size_t started = 0;
  const auto read_ahead = [&] {
    for (; started < paths.size() && ahead.size() < most_ahead; ++started) {
      ahead.push_back(std::async(std::launch::async, [&options, path = paths[started]] {
        return is_database(path) ? std::nullopt : std::optional(read_import(path, options));
      }));
    }
  };
  read_ahead();
  for (const auto& first : ahead) {
    first.get();  // so a mistake in one of a few files leaves no empty store behind
  }
  return Store(store, true)
      .import(
          [&](const ImportSink& take) {
            for (std::size_t place = 0; place < paths.size(); ++place) {
              read_ahead();
              if (const std::optional<ImportedFile>& file = ahead.front().get()) {
                take(place, *file);
              } else {
                take_store(paths[place], store,
                           [&](const ImportedFile& part) { take(place, part); });
              }
              ahead.pop_front();
            }
          },
          replace);
}

}  // namespace twinbench::harness
