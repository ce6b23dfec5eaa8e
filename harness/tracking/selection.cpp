#include "tracking/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace twinbench::harness {

History HistorySelection::load() const {
  History history = load_history(source);
  const auto is_left_out = [&](const Series& series) { return !is_selected(series.name, only); };
  if (std::erase_if(history.series, is_left_out) > 0 && history.series.empty()) {
    throw InputError(fmt::format("no series matches --only {}; `twinbench history` lists them",
                                 quote(join(only, " "))));
  }
  return history;
}

std::vector<Assessment> HistorySelection::assess(const History& history) const {
  std::vector<Acceptance> acceptances;
  if (accepted_must_exist || exists(accepted)) {
    acceptances = read_acceptances(accepted);
  }
  std::erase_if(acceptances, [&](const Acceptance& one) { return one.time > source.until; });
  return harness::assess(history, acceptances, threshold);
}

std::vector<Acceptance> findings_to_accept(std::span<const Assessment> assessments,
                                           const std::vector<std::string>& globs,
                                           const std::string& note) {
  std::vector<bool> used(globs.size());
  std::vector<Acceptance> added;
  for (const Assessment& assessment : assessments) {
    for (Acceptance& entry : assessment.to_accept()) {
      bool wanted = false;
      for (std::size_t index = 0; index < globs.size(); ++index) {
        if (matches_glob(globs[index], entry.series)) {
          wanted = used[index] = true;
        }
      }
      if (wanted) {
        entry.note = note;
        added.push_back(std::move(entry));
      }
    }
  }
  if (const auto idle = std::ranges::find(used, false); idle != used.end()) {
    throw InputError(fmt::format("--accept: no series that matches {} has a change to accept",
                                 quote(globs[idle - used.begin()])));
  }
  return added;
}

}  // namespace twinbench::harness
