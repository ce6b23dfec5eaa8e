#include "slurm/submission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "record/json.hpp"
#include "record/run_json.hpp"
#include "record/shard_join.hpp"
#include "store/journal.hpp"

namespace twinbench::harness {
namespace {

constexpr const char* submission_file = "submission.json";
constexpr int submission_format = 1;

Submission read_submission(const std::filesystem::path& folder) {
  const std::string path = folder / submission_file;
  try {
    const Json json = parse_json(read_input_file(path, largest_run_bytes));
    if (json.at("format") != submission_format) {
      throw InputError(path + " is from a later release; upgrade twinbench");
    }
    Submission submission{folder, header_from_json(json_line(json.at("run")), path), {}};
    json.at("points").get_to(submission.points);
    json.at("jobs").get_to(submission.jobs);
    json.at("sbatch_options").get_to(submission.sbatch_options);
    json.at("collected").get_to(submission.collected);
    if (submission.points.empty()) {
      throw InputError(path + " is damaged: it has no shards");
    }
    return submission;
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is damaged: {}", path, error.what()));
  }
}

}  // namespace

std::filesystem::path Submission::journal(std::int64_t shard) const {
  return folder / fmt::format("shard-{}.jsonl", shard);
}

std::filesystem::path Submission::log(std::int64_t shard) const {
  return folder / fmt::format("shard-{}.log", shard);
}

RunHeader Submission::shard_header(std::int64_t shard) const {
  RunHeader header = study;
  header.id = fmt::format("{}-{}", study.id, shard);
  header.shard = {shard, shards(), study.id};
  return header;
}

void Submission::save() const {
  write_file(folder / submission_file, json_text({{"format", submission_format},
                                                  {"run", parse_json(header_to_json(study))},
                                                  {"points", points},
                                                  {"jobs", jobs},
                                                  {"sbatch_options", sbatch_options},
                                                  {"collected", collected}}));
}

RunRecord Submission::join() const {
  RunRecord joined = start_join(shard_header(1));
  for (std::int64_t index = 1; index <= shards(); ++index) {
    const std::optional<RunRecord> shard = read_journal(journal(index));
    if (!shard) {
      continue;
    }
    if (!shard->header.shard || shard->header.shard->index != index ||
        !join_obstacle(joined.header, shard->header).empty()) {
      throw InputError(
          fmt::format("{} is not shard {} of this submission; remove it, and submit again",
                      journal(index).string(), index));
    }
    join_shard(joined, *shard);
  }
  return joined;
}

std::vector<Submission> read_submissions(const std::filesystem::path& parent) {
  std::vector<Submission> found;
  if (exists(parent)) {
    for (const auto& entry : std::filesystem::directory_iterator(parent)) {
      if (entry.is_directory() && exists(entry.path() / submission_file)) {
        found.push_back(read_submission(entry.path()));
      }
    }
  }
  std::ranges::sort(found, {}, [](const Submission& one) {
    return std::tuple(one.study.started, last_write_time(one.folder / submission_file));
  });
  return found;
}

}  // namespace twinbench::harness
