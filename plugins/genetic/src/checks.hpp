// The checks. None uses an implementation's random words, so they hold for anyone's.
#pragma once

#include <span>
#include <vector>

#include "point.hpp"
#include "proportions.hpp"

namespace twinbench::genetic::detail {

void check(const Definition& definition, const sdk::Checking& point);

/// A run's last generation, and where it came from.
struct Offspring {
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
  Proportions proportions_;
  std::vector<Proportion*> below_;
  Proportion& like_neighbour_;
  Proportion& like_last_genome_;
};

/// Whether the elites are the fittest, and the winners follow the law of a tournament.
class SelectionChecks {
 public:
  explicit SelectionChecks(const Answer& answer);
  void add(const Offspring& offspring);
  void report(double slack) const;

 private:
  void add_elites(const Offspring& offspring, double least_elite);

  const Answer& answer_;
  Faults elites_;
  Proportions proportions_;
  std::vector<Proportion*> ranked_below_;
  Proportion& first_half_;
  Proportion& odd_;
  Proportion& same_half_;
  Proportion& like_other_run_;
  std::span<const std::int32_t> other_parents_;
};

/// Whether mutations are normal, and new.
class MutationChecks {
 public:
  explicit MutationChecks(const Answer& answer);

  /// The most that can be the chance of a mutation's giving one particular number near `value`.
  [[nodiscard]] double resolution(std::size_t gene, double value) const;

  /// Comes before each run's mutants.
  void begin(const Population& before);

  /// A gene that a mutation took from `source` to `value`. With a chance of at most `hidden`, the
  /// mutation would not have shown.
  void add(std::size_t child, std::size_t gene, double source, double value, double hidden);

  void report(double slack) const;

 private:
  /// Both are in standard deviations of its gene.
  struct Mutation {
    double source;
    double size;
  };

  /// By how much one step may seem to differ, once it is added to these two genes and rounded.
  [[nodiscard]] double tolerance(double source, double other_source) const;
  void seek_repeat(std::size_t child, std::size_t gene, Mutation step, double weight);

  const Answer& answer_;
  const Population* before_ = nullptr;
  std::vector<std::vector<double>> alleles_;  ///< each gene's distinct values, in order
  std::deque<Mutation> recent_;
  Proportions sizes_;
  std::vector<Proportion*> beyond_;
  Proportions repeats_;
  Proportion& like_recent_;
  Proportion& like_predecessor_;
  Proportion& like_predecessor_gene_;
};

/// Whether children follow from their parents, with the right proportions of copies, cuts and
/// mutations.
class BreedingChecks {
 public:
  explicit BreedingChecks(const Answer& answer);
  void add(const Offspring& offspring);
  void report(double slack) const;

 private:
  /// A gene that is watched, since all of a long genome would be too many proportions.
  struct Probe {
    std::size_t gene;
    Proportion* from_second;
    Proportion* with_last_probe;
    Proportion* mutated;
    Proportion* mutated_by_here;
  };

  void add_child(const Offspring& offspring, std::size_t child);
  [[nodiscard]] double hidden(std::size_t gene, double first, double second) const;

  const Answer& answer_;
  Faults lineage_;
  SelectionChecks selection_;
  MutationChecks steps_;
  Proportions copies_;
  Proportion& certain_copies_;
  Proportion& possible_copies_;
  Proportions crossover_;
  Proportions mutations_;
  std::vector<Probe> probes_;
};

}  // namespace twinbench::genetic::detail
