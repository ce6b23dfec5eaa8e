// The checks. None uses an implementation's random words, so they hold for anyone's.
#pragma once

#include <span>
#include <vector>

#include "point.hpp"
#include "shares.hpp"

namespace twinbench::genetic::detail {

void check(const Catalog& catalog, const sdk::Checking& point);

/// A run's last generation, and where it came from.
struct Brood {
  [[nodiscard]] std::int32_t first(std::size_t child) const { return parents[2 * child]; }
  [[nodiscard]] std::int32_t second(std::size_t child) const { return parents[2 * child + 1]; }
  [[nodiscard]] bool is_elite(std::size_t child) const { return second(child) == -1; }

  std::size_t run;
  const Population& before;
  const Population& after;
  std::span<const std::int32_t> parents;
};

/// Whether generation 0 is uniform.
class StartCheck {
 public:
  explicit StartCheck(const Answer& answer);
  void add(const Population& population);
  void report() const;

 private:
  const Answer& answer_;
  Shares shares_;
  std::vector<Share*> below_;
  Share& like_neighbour_;
  Share& like_last_genome_;
};

/// Whether the elites are the fittest, and the winners follow the law of a tournament.
class SelectionChecks {
 public:
  explicit SelectionChecks(const Answer& answer);
  void add(const Brood& brood);
  void report(double slack) const;

 private:
  void add_elites(const Brood& brood, double least_elite);

  const Answer& answer_;
  Faults elites_;
  Shares shares_;
  std::vector<Share*> ranked_below_;
  Share& first_half_;
  Share& odd_;
  Share& same_half_;
  Share& like_other_run_;
  std::span<const std::int32_t> other_parents_;
};

/// Whether mutations are normal, and new.
class MutationChecks {
 public:
  explicit MutationChecks(const Answer& answer);

  /// The most that can be the chance of a mutation's giving one particular number near `value`.
  [[nodiscard]] double resolution(double value) const;

  /// Comes before each run's mutants.
  void begin(const Population& before);

  /// A gene that a mutation took from `source` to `value`. With a chance of at most `hidden`, the
  /// mutation would not have shown.
  void add(std::size_t child, std::size_t gene, double source, double value, double hidden);

  void report(double slack) const;

 private:
  struct Step {
    double source;
    double size;
  };

  /// By how much one step may seem to differ, once it is added to these two genes and rounded.
  [[nodiscard]] double tolerance(double source, double other_source) const;
  void seek_repeat(std::size_t child, std::size_t gene, Step step, double weight);

  const Answer& answer_;
  double scale_;
  const Population* before_ = nullptr;
  std::vector<std::vector<double>> alleles_;  ///< each gene's distinct values, in order
  std::deque<Step> recent_;
  Shares sizes_;
  std::vector<Share*> beyond_;
  Shares repeats_;
  Share& like_recent_;
  Share& like_predecessor_;
  Share& like_predecessor_gene_;
};

/// Whether children follow from their parents, with the right shares of copies, cuts and mutations.
class BreedingChecks {
 public:
  explicit BreedingChecks(const Answer& answer);
  void add(const Brood& brood);
  void report(double slack) const;

 private:
  /// A gene that is watched, since all of a long genome would be too many shares.
  struct Probe {
    std::size_t gene;
    Share* from_second;
    Share* with_last_probe;
    Share* mutated;
    Share* mutated_by_here;
  };

  void add_child(const Brood& brood, std::size_t child);
  [[nodiscard]] double hidden(std::size_t gene, double first, double second) const;

  const Answer& answer_;
  Faults lineage_;
  SelectionChecks selection_;
  MutationChecks steps_;
  Shares copies_;
  Share& certain_copies_;
  Share& possible_copies_;
  Shares crossover_;
  Shares mutations_;
  std::vector<Probe> probes_;
};

}  // namespace twinbench::genetic::detail
