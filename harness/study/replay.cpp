#include "study/replay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "analysis/shown_keys.hpp"
#include "base/digest.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "machine/description.hpp"
#include "measure/agreement.hpp"
#include "study/embedded_files.hpp"
#include "study/provenance.hpp"

namespace twinbench::harness {
namespace {

/// A record never says what to load, so the user is told what to bring.
std::string name_missing_plugins(const RunRecord& recorded, const Catalog& catalog) {
  std::set<std::string> missing;
  for (const CaseRecord& record : recorded.cases) {
    if (record.plugin < recorded.header.plugins.size()) {
      const PluginRecord& plugin = recorded.header.plugins[record.plugin];
      if (find_by_name(catalog.plugins, plugin.name) == nullptr) {
        missing.insert(fmt::format("{} ({})", quote(plugin.name), plugin.path));
      }
    }
  }
  return missing.empty() ? ""
                         : fmt::format(
                               "\nThe run used plugins that are not loaded here: {}. Give them "
                               "with --plugin-path.",
                               fmt::join(missing, ", "));
}

/// The spec's folder is known only from where the run was started, which is commonly one of
/// `folders` or a folder above one.
std::vector<std::filesystem::path> likely_places(
    const FileRecord& file, const std::filesystem::path& spec_folder,
    const std::vector<std::filesystem::path>& folders) {
  std::vector<std::filesystem::path> places{spec_folder / file.path};
  for (const std::filesystem::path& folder : folders) {
    places.insert(places.end(),
                  {folder / file.path, folder / std::filesystem::path(file.path).filename()});
  }
  for (const std::filesystem::path& folder : folders) {
    for (auto above = absolute(folder); above.has_relative_path(); above = above.parent_path()) {
      places.push_back(above / spec_folder / file.path);
    }
  }
  return places;
}

/// A file that has been renamed, but has kept its ending.
std::optional<std::filesystem::path> find_by_hash(
    const FileRecord& file, const std::vector<std::filesystem::path>& folders) {
  std::error_code unreachable;
  for (const std::filesystem::path& folder : folders) {
    for (const auto& entry : std::filesystem::directory_iterator(folder, unreachable)) {
      if (entry.path().extension() == std::filesystem::path(file.path).extension() &&
          entry.is_regular_file(unreachable) &&
          entry.file_size(unreachable) <= largest_input_bytes &&
          access(entry.path().c_str(), R_OK) == 0 && digest_file(entry.path()) == file.hash) {
        return entry.path();
      }
    }
  }
  return std::nullopt;
}

void keep_recorded_cases(Plan& plan, const RunRecord& recorded) {
  std::set<std::pair<std::string, std::uint64_t>> wanted;
  for (const CaseRecord& record : recorded.cases) {
    wanted.emplace(record.name, record.seed);
  }
  for (PlannedPoint& point : plan.points) {
    std::erase_if(point.cases, [&](const PlannedCase& planned) {
      return !wanted.contains({planned.name, point.point.seed});
    });
  }
  std::erase_if(plan.points, [](const PlannedPoint& point) { return point.cases.empty(); });
}

void add_stand_ins(PlannedPoint& point, const Bench& bench) {
  const Catalog& catalog = bench.catalog();
  const auto runs_here = [&](const Implementation* one) {
    return bench.why_unavailable(*one).empty();
  };
  std::set<std::string> unserved;
  for (const PlannedCase& planned : point.cases) {
    unserved.insert(bit_family(*planned.implementation, catalog));
  }
  for (const PlannedCase& planned : point.cases) {
    if (runs_here(planned.implementation)) {
      unserved.erase(bit_family(*planned.implementation, catalog));
    }
  }
  std::vector<const Implementation*> candidates = catalog.implementations(point.problem->name);
  // One with threads is likely to be the quicker.
  std::ranges::stable_partition(candidates, [](const Implementation* one) {
    return std::ranges::any_of(one->settings, &Parameter::is_threads);
  });
  CaseRecord first;
  first.name = point.cases.front().name;
  const std::string shown = format_values(named_in(first, point.parameters));
  for (const Implementation* one : candidates) {
    if (runs_here(one) && std::ranges::none_of(one->settings, &Parameter::required) &&
        unserved.erase(bit_family(*one, catalog)) > 0) {
      point.cases.push_back(
          {fmt::format("{}/{}{}{}", one->problem, one->name, shown.empty() ? "" : "/", shown), one,
           settle_settings(*one, {}, bench.machine().cpu.threads)});
    }
  }
}

}  // namespace

Replay::Replay(const RunRecord& recorded, const Bench& bench,
               const std::vector<std::filesystem::path>& folders,
               const std::vector<std::string>& only)
    : recorded_(recorded.header) {
  const RunHeader& header = recorded.header;
  recorded_.only = only.empty() ? header.only : only;
  if (header.spec.empty()) {
    throw InputError("this run has no spec, so it cannot be repeated");
  }
  spec_ =
      parse_spec(header.spec, header.spec_path.empty() ? header.name + ".yaml" : header.spec_path,
                 header.overrides);
  for (const FileRecord& file : header.files) {
    spec_.relocated_files[file.path] = find_file(file, folders);
  }
  try {
    plan_ = bench.plan(spec_, recorded_.only);
  } catch (const InputError& error) {
    throw InputError(error.what() + name_missing_plugins(recorded, bench.catalog()));
  }
  keep_recorded_cases(plan_, recorded);
  if (plan_.points.empty()) {
    throw InputError("none of the cases that its spec gives here is in the record");
  }
  for (PlannedPoint& point : plan_.points) {
    add_stand_ins(point, bench);
  }
}

RunHeader Replay::new_header(const Bench& bench, bool check_only, bool embed_files) const {
  RunHeader header = make_header(bench, spec_, plan_, std::nullopt);
  if (embed_files) {
    embed_small_files(plan_, header.files);
  }
  header.overrides = recorded_.overrides;
  header.only = recorded_.only;
  header.check_only = recorded_.check_only || check_only;
  header.reproduces = recorded_.id;
  return header;
}

std::filesystem::path Replay::find_file(const FileRecord& file,
                                        const std::vector<std::filesystem::path>& folders) {
  std::optional<std::filesystem::path> changed;
  for (const std::filesystem::path& place :
       likely_places(file, spec_.path.parent_path(), folders)) {
    if (std::error_code unreachable; is_regular_file(place, unreachable)) {
      if (digest_file(place) == file.hash) {
        return place;
      }
      changed = changed.value_or(place);
    }
  }
  if (const std::optional<std::filesystem::path> renamed = find_by_hash(file, folders)) {
    return *renamed;
  }
  if (file.base64) {
    restored_.push_back({"file", file.path, "hash " + file.hash,
                         (changed ? "changed, to hash " + digest_file(*changed) : "missing") +
                             "; the record's own copy was used"});
    return restore_file(file, copies_.path() / std::to_string(restored_.size()));
  }
  if (!changed) {
    throw InputError(
        fmt::format("the input file {} is not in the record, nor where it was; put it "
                    "beside the run's file, or give its folder with --files",
                    quote(file.path)));
  }
  return *changed;
}

std::string bit_family(const Implementation& implementation, const Catalog& catalog) {
  std::map<std::string, std::string> claims;
  for (const Implementation* one : catalog.implementations(implementation.problem)) {
    claims[one->name] = one->same_bits_as;
  }
  return implementation.same_bits_as.empty() ? implementation.name
                                             : claimed_standard(implementation, claims);
}

std::optional<std::int64_t> gpu_to_repeat_on(const RunHeader& recorded) {
  if (recorded.spec.empty() ||
      std::ranges::count(recorded.machines, describe_machine({}).host, &Machine::host) == 0) {
    return std::nullopt;
  }
  return parse_spec(recorded.spec, recorded.spec_path, recorded.overrides).gpu;
}

}  // namespace twinbench::harness
