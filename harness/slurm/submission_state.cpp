#include "slurm/submission_state.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "record/json.hpp"

namespace twinbench::harness {

std::string format_submission(const SubmissionState& state) {
  std::vector<std::string> parts;
  for (const auto& [shards, word] :
       {std::pair{&state.finished, "finished"}, std::pair{&state.running, "running"},
        std::pair{&state.pending, "pending"}, std::pair{&state.missing, "missing"}}) {
    if (!shards->empty()) {
      parts.push_back(format_ranges(*shards) + ' ' + word);
    }
  }
  return fmt::format("[{}/{} points] shards: {}", state.points_done, state.points,
                     join(parts, "; "));
}

std::string submission_to_json(const SubmissionState& state) {
  return json_text({{"submission", state.id},
                    {"points", state.points},
                    {"points_done", state.points_done},
                    {"finished", state.finished},
                    {"running", state.running},
                    {"pending", state.pending},
                    {"missing", state.missing}});
}

}  // namespace twinbench::harness
