#include "commits/results_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "record/run_json.hpp"
#include "store/import/intake.hpp"

namespace twinbench::harness {
namespace {

/// The id with which a record begins, as twinbench writes it. It spares reading a thousand files.
std::string id_at_start(const std::filesystem::path& file) {
  constexpr std::size_t enough = 200;
  constexpr std::string_view key = R"("id": ")";
  std::string start(enough, ' ');
  std::ifstream(file).read(start.data(), enough);
  const std::size_t at = start.find(key);
  return at == std::string::npos
             ? ""
             : start.substr(at + key.size(), start.find('"', at + key.size()) - at - key.size());
}

}  // namespace

ResultsFolder::ResultsFolder(std::filesystem::path folder)
    : folder_(std::move(folder)), lock_(lock_file(folder_ / ".lock", false)) {
  if (!lock_) {
    throw std::runtime_error(fmt::format(
        "another twinbench is still running in {}, so this one does nothing", folder_.string()));
  }
  require_writable(folder_ / "runs/next.json");
}

void ResultsFolder::complete_store(const std::filesystem::path& store) const {
  std::set<std::string> stored;
  for (const RunHeader& header :
       exists(store) ? Store(store, false).headers() : std::vector<RunHeader>{}) {
    stored.insert(header.id);
  }
  std::vector<std::string> lacking;
  for (const auto& entry : std::filesystem::directory_iterator(folder_ / "runs")) {
    const std::string id = entry.path().extension() == ".json" ? id_at_start(entry.path()) : "";
    if (entry.path().extension() != ".json" || stored.contains(id)) {
      continue;
    }
    try {
      if (id.empty()) {
        read_import(entry.path(), {});
      }
      lacking.push_back(entry.path());
    } catch (const InputError& error) {
      print_warning(fmt::format("ignoring {}", error.what()));
    }
  }
  if (!lacking.empty()) {
    std::ranges::sort(lacking);
    print_message(fmt::format("Adding {} of {} to the store.\n", count_of(lacking.size(), "file"),
                              (folder_ / "runs").string()));
    import_files(store, lacking, {}, false);
  }
}

void ResultsFolder::keep(const RunRecord& run) const {
  write_file(folder_ / "runs" / (run.header.id + ".json"), run_to_json(run));
}

}  // namespace twinbench::harness
