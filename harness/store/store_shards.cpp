// The store's part in joining shards.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "record/run_parts.hpp"
#include "record/shard_join.hpp"
#include "store/store.hpp"

namespace twinbench::harness {
namespace {

using ShardFiles = std::span<const ImportedFile* const>;

void require_one_study(ShardFiles shards) {
  const RunHeader study = start_join(shards.front()->run->header).header;
  std::map<std::int64_t, const ImportedFile*> by_index;
  for (const ImportedFile* file : shards) {
    const RunHeader& header = file->run->header;
    if (const std::string obstacle = join_obstacle(study, header); !obstacle.empty()) {
      throw InputError(
          fmt::format("{} and {} are not shards of one study, since they differ in {}; import each "
                      "study's by themselves",
                      shards.front()->path, file->path, obstacle));
    }
    const ImportedFile* first = by_index.try_emplace(header.shard->index, file).first->second;
    if (first->run->header.id != header.id) {
      throw InputError(fmt::format("shard {} of {} is given twice, as {} and as {}",
                                   header.shard->index, header.shard->count, first->path,
                                   file->path));
    }
  }
}

}  // namespace

std::vector<const RunHeader*> joined_runs(std::span<const ImportCount> counts) {
  std::vector<const RunHeader*> runs;
  for (const ImportCount& count : counts) {
    if (count.joined && std::ranges::count(runs, count.joined->id, &RunHeader::id) == 0) {
      runs.push_back(&*count.joined);
    }
  }
  return runs;
}

/// The run that one of them is part of already; or else the latest one that lacks them all, unless
/// they are a whole study; or else a new one.
RunRecord Store::run_to_join(ShardFiles shards) const {
  const RunHeader& first = shards.front()->run->header;
  std::string chosen;
  for (const RunHeader& header : headers()) {
    if (!header.join || !join_obstacle(header, first).empty()) {
      continue;
    }
    bool lacks_all = std::ssize(shards) < first.shard->count;
    for (const ImportedFile* file : shards) {
      const RunHeader& shard = file->run->header;
      const std::string& holder = header.join->shards.at(shard.shard->index - 1);
      if (holder == shard.id || header.id == start_join(shard).header.id) {
        return load(header.id);
      }
      lacks_all = lacks_all && holder.empty();
    }
    chosen = lacks_all ? header.id : chosen;
  }
  if (!chosen.empty()) {
    return load(chosen);
  }
  RunRecord fresh = start_join(first);
  if (find_header(fresh.header.id)) {
    throw InputError(fmt::format("{}: another run has the id {} already", shards.front()->path,
                                 quote(fresh.header.id)));
  }
  return fresh;
}

std::vector<ImportCount> Store::import_shards(ShardFiles shards, bool replace,
                                              HistoryTables& history) const {
  require_one_study(shards);
  RunRecord joined = run_to_join(shards);
  remove_run(joined.header, history);
  std::vector<ImportCount> counts;
  for (const ImportedFile* file : shards) {
    const RunRecord& shard = *file->run;
    std::string& holder = joined.header.join->shards.at(shard.header.shard->index - 1);
    if (replace && shard.header.complete) {
      holder.clear();
    }
    if (!holder.empty() && holder != shard.header.id) {
      throw InputError(fmt::format(
          "{}: run {} has another shard {} already; import with --replace to keep this one instead",
          file->path, joined.header.id, shard.header.shard->index));
    }
    const std::size_t added = join_shard(joined, shard);
    counts.push_back({.added = added, .known = shard.cases.size() - added});
    // A finished shard that ran on this store would otherwise be there twice.
    if (const std::optional<RunHeader> own = find_header(shard.header.id);
        own && shard.header.complete && is_start_of({*own, read_cases(own->id)}, shard)) {
      remove_run(*own, history);
    }
  }
  insert_header(joined.header);
  insert_cases(joined.header, 0, joined.cases, history);
  for (ImportCount& count : counts) {
    count.joined = joined.header;
  }
  return counts;
}

}  // namespace twinbench::harness
