// The store's tables of occasions, subjects and observations. Writers hold a transaction.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "store/database.hpp"
#include "store/observation.hpp"

namespace twinbench::harness {

struct StoredSubject {
  std::int64_t number = 0;
  Subject subject;
  std::optional<bool> higher_is_better;  ///< absent if nothing has said
};

struct StoredObservation {
  std::int64_t occasion = 0;
  Observation observation;
};

class HistoryTables {
 public:
  explicit HistoryTables(const Database& database);

  // These give the row's number, and add the row if it is new.
  std::int64_t enter(const Occasion& occasion);
  std::int64_t enter(const Subject& subject);

  /// `position` tells apart a subject's observations on one occasion. One that is there already
  /// is replaced.
  void put(std::int64_t subject, std::int64_t occasion, std::size_t position,
           const Observation& observation);

  /// The observation at position 0.
  [[nodiscard]] std::optional<Observation> find(std::int64_t subject, std::int64_t occasion);

  /// Removes an occasion, and all that was observed on it.
  void forget(const Occasion& occasion);

  /// Removes what was observed on it at the positions from `first` up to `end`.
  void forget(const Occasion& occasion, std::size_t first, std::size_t end);

  /// What is only `implied` does not replace what has been said.
  void set_higher_is_better(std::int64_t subject, bool higher, bool implied) const;

  /// The folders of the repositories that runs came from.
  [[nodiscard]] std::vector<std::filesystem::path> repositories() const;

  /// By their numbers.
  [[nodiscard]] std::map<std::int64_t, Occasion> occasions() const;

  /// Oldest first.
  [[nodiscard]] std::vector<StoredSubject> subjects() const;

  [[nodiscard]] std::vector<StoredObservation> observations(std::int64_t subject) const;

 private:
  const Database& database_;
  Statement put_;
  Statement find_;
  std::map<std::string, std::int64_t> occasion_numbers_;
  std::map<Subject, std::int64_t> subject_numbers_;
};

}  // namespace twinbench::harness
