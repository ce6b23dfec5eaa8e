#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/tracking_options.hpp"
#include "report/gate_bulletin.hpp"
#include "report/tracking_json.hpp"

namespace twinbench::harness {
namespace {

void accept_findings(const CommandLine& line, std::span<const Assessment> assessments) {
  const std::vector<std::string> globs = line.values("accept");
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
        entry.note = *line.value("note");
        added.push_back(std::move(entry));
      }
    }
  }
  if (const auto idle = std::ranges::find(used, false); idle != used.end()) {
    throw InputError(fmt::format("--accept: no series that matches {} has a change to accept",
                                 quote(globs[idle - used.begin()])));
  }
  append_acceptances(acceptances_path(line), added);
  print_message(fmt::format("Accepted {} in {}; commit that file.\n",
                            count_of(added.size(), "change"), acceptances_path(line)));
}

}  // namespace

int check_command(CommandLine& line) {
  add_history_options(line);
  add_markdown_option(line);
  line.add_flag("allow-new", "pass even if there is too little history to judge");
  line.add_option("accept", "GLOB", "first accept what is found in these series; may be repeated");
  line.add_option("note", "TEXT", "why, for --accept");
  line.parse();
  if (line.flag("accept") == trim(line.value("note").value_or("")).empty()) {
    throw InputError("--accept and --note go together: name the series, and say why");
  }
  const double threshold = threshold_option(line);
  require_answerable(line);

  const History history = selected_history(line);
  std::vector<Assessment> assessments = assess(history, selected_acceptances(line), threshold);
  if (line.flag("accept")) {
    accept_findings(line, assessments);
    assessments = assess(history, selected_acceptances(line), threshold);
  }
  const int code = gate_exit_code(assessments, line.flag("allow-new"));
  answer_with_bulletin(line, gate_bulletin(assessments, threshold, code),
                       [&] { return assessments_to_json(assessments, threshold, false); });
  if (!std::filesystem::exists(line.store_path())) {
    print_message(fmt::format("twinbench: there is no store {}\n", line.store_path()));
  } else if (code == exit_could_not &&
             std::ranges::count(assessments, Standing::disturbed, &Assessment::standing) == 0) {
    print_message(fmt::format("twinbench: {} has too little history\n", line.store_path()));
  }
  return code;
}

}  // namespace twinbench::harness
