#include "store/history_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "record/json.hpp"

namespace twinbench::harness {
namespace {

constexpr const char* select_observations =
    "SELECT occasion, status, value, total, seed, tolerated, digest, reason, flags, device, paired "
    "FROM observations WHERE subject = ?";

std::string labels_to_json(const Labels& labels) {
  Json object = Json::object();
  for (const auto& [name, text] : labels) {
    object[name] = text;
  }
  return json_line(object);
}

Labels labels_from_json(const std::string& text) {
  const Json object = parse_json(text);
  Labels labels;
  for (const auto& [name, value] : object.items()) {
    value.get_to(labels[name]);
  }
  return labels;
}

Observation observation_in(const Statement& row) {
  const auto* status = std::ranges::find(status_names, row.text(1));
  if (status == status_names.end()) {
    throw std::runtime_error("the store is damaged: an observation has no status");
  }
  return {static_cast<Status>(status - status_names.begin()),
          row.real(2),
          row.real(3),
          row.integer(4),
          row.integer(5) != 0,
          row.text(6),
          row.text(7),
          split_words(row.text(8)),
          row.real(9),
          row.text(10)};
}

}  // namespace

HistoryTables::HistoryTables(const Database& database)
    : database_(database),
      put_(database,
           "INSERT OR REPLACE INTO observations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
      find_(database,
            fmt::format("{} AND occasion = ? AND position = 0", select_observations).c_str()) {}

std::int64_t HistoryTables::enter(const Occasion& occasion) {
  const auto [entry, fresh] = occasion_numbers_.try_emplace(occasion.origin);
  if (fresh) {
    Statement row(
        database_,
        "INSERT INTO occasions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (origin) DO "
        "UPDATE SET complete = max(complete, excluded.complete) RETURNING number",
        {occasion.origin, occasion.time, occasion.commit, occasion.suite, occasion.machine,
         std::int64_t{occasion.complete}, std::int64_t{occasion.dirty}});
    row.next();
    entry->second = row.integer(0);
  }
  return entry->second;
}

std::int64_t HistoryTables::enter(const Subject& subject) {
  const auto [entry, fresh] = subject_numbers_.try_emplace(subject);
  if (fresh) {
    Statement row(database_,
                  "INSERT INTO subjects VALUES (NULL, ?, ?, ?, ?, ?, ?, 0) "
                  "ON CONFLICT DO UPDATE SET name = name RETURNING number",
                  {subject.name, subject.machine, subject.method, subject.unit,
                   labels_to_json(subject.parameters), labels_to_json(subject.marks)});
    row.next();
    entry->second = row.integer(0);
  }
  return entry->second;
}

void HistoryTables::put(std::int64_t subject, std::int64_t occasion, std::size_t position,
                        const Observation& observation) {
  put_.restart({subject, occasion, static_cast<std::int64_t>(position),
                std::string(status_name(observation.status)), observation.value, observation.total,
                observation.seed, std::int64_t{observation.tolerated}, observation.digest,
                observation.reason, join(observation.flags, " "), observation.device,
                observation.paired});
  put_.next();
}

std::optional<Observation> HistoryTables::find(std::int64_t subject, std::int64_t occasion) {
  find_.restart({subject, occasion});
  std::optional<Observation> found;
  while (find_.next()) {
    found = observation_in(find_);
  }
  return found;
}

void HistoryTables::forget(const Occasion& occasion) {
  const std::int64_t number = enter(occasion);
  Statement(database_, "DELETE FROM observations WHERE occasion = ?", {number}).next();
  Statement(database_, "DELETE FROM occasions WHERE number = ?", {number}).next();
  occasion_numbers_.erase(occasion.origin);
}

void HistoryTables::forget(const Occasion& occasion, std::size_t first, std::size_t end) {
  Statement(database_,
            "DELETE FROM observations WHERE occasion = ? AND position >= ? AND position < ?",
            {enter(occasion), static_cast<std::int64_t>(first), static_cast<std::int64_t>(end)})
      .next();
}

void HistoryTables::set_higher_is_better(std::int64_t subject, bool higher, bool implied) const {
  Statement(
      database_,
      "UPDATE subjects SET higher_is_better = ? WHERE number = ? AND NOT (? AND higher_is_better)",
      {std::int64_t{higher ? 1 : -1}, subject, std::int64_t{implied}})
      .next();
}

std::vector<std::filesystem::path> HistoryTables::repositories() const {
  std::vector<std::filesystem::path> found;
  for (Statement row(database_, "SELECT path FROM repositories ORDER BY rowid DESC"); row.next();) {
    found.push_back(absolute(database_.path()).parent_path() / row.text(0));
  }
  return found;
}

std::map<std::int64_t, Occasion> HistoryTables::occasions() const {
  std::map<std::int64_t, Occasion> found;
  for (Statement row(database_, "SELECT * FROM occasions"); row.next();) {
    found[row.integer(0)] = {row.text(1), row.integer(2),      row.text(3),         row.text(4),
                             row.text(5), row.integer(6) != 0, row.integer(7) != 0, row.integer(2)};
  }
  return found;
}

std::vector<StoredSubject> HistoryTables::subjects() const {
  std::vector<StoredSubject> found;
  Statement row(database_, "SELECT * FROM subjects ORDER BY number");
  while (row.next()) {
    found.push_back({row.integer(0),
                     {row.text(1), row.text(2), row.text(3), row.text(4),
                      labels_from_json(row.text(5)), labels_from_json(row.text(6))},
                     row.integer(7) != 0 ? std::optional(row.integer(7) > 0) : std::nullopt});
  }
  return found;
}

std::vector<StoredObservation> HistoryTables::observations(std::int64_t subject) const {
  std::vector<StoredObservation> found;
  for (Statement row(database_, select_observations, {subject}); row.next();) {
    found.push_back({row.integer(0), observation_in(row)});
  }
  return found;
}

}  // namespace twinbench::harness
