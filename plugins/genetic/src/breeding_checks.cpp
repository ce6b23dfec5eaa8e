// The checks on how each child follows from its parents. Where parents agree, or a mutation is
// rounded away, a child does not show how it was made. So each share counts something that can be
// seen, against its chance for those two parents.
#include <algorithm>
#include <cmath>

#include "checks.hpp"

namespace twinbench::genetic::detail {
namespace {

constexpr std::size_t most_probes = 16;

struct Family {
  /// The fewest genes that the best cut leaves unexplained.
  [[nodiscard]] std::ptrdiff_t misfits_of_one_cut() const {
    std::ptrdiff_t misfits = 0;
    for (std::size_t gene = 0; gene < child.size(); ++gene) {
      misfits += child[gene] != second[gene] ? 1 : 0;
    }
    std::ptrdiff_t fewest = misfits;
    for (std::size_t gene = 0; gene + 1 < child.size(); ++gene) {
      misfits += (child[gene] != first[gene] ? 1 : 0) - (child[gene] != second[gene] ? 1 : 0);
      fewest = std::min(fewest, misfits);
    }
    return fewest;
  }

  [[nodiscard]] bool differ(std::size_t gene) const { return first[gene] != second[gene]; }
  [[nodiscard]] bool is_from_second(std::size_t gene) const { return child[gene] == second[gene]; }
  [[nodiscard]] bool is_new(std::size_t gene) const {
    return child[gene] != first[gene] && child[gene] != second[gene];
  }

  std::span<const double> first;
  std::span<const double> second;
  std::span<const double> child;
};

}  // namespace

BreedingChecks::BreedingChecks(const Answer& answer)
    : answer_(answer),
      selection_(answer),
      steps_(answer),
      certain_copies_(copies_.add("children equal to a first parent that no crossover gives")),
      possible_copies_(copies_.add("other children equal to their first parent")) {
  const std::size_t dimensions = answer.settings.dimensions;
  const std::size_t count = std::min(dimensions, most_probes);
  for (std::size_t probe = 0; probe < count; ++probe) {
    const std::size_t gene = probe * (dimensions - 1) / std::max<std::size_t>(count - 1, 1);
    const std::string name = "gene " + std::to_string(gene);
    const std::string last = probe > 0 ? std::to_string(probes_.back().gene) : "none";
    probes_.push_back({gene, &crossover_.add("children with " + name + " from the second parent"),
                       &crossover_.add(("children with both " + name + " and ")
                                           .append(last)
                                           .append(" from the second parent")),
                       &mutations_.add("children with " + name + " mutated"),
                       &mutations_.add("children with a mutation up to " + name)});
  }
}

/// The most that can be the chance that a mutation gives this gene either parent's value.
double BreedingChecks::hidden(std::size_t gene, double first, double second) const {
  double chance = steps_.resolution(gene, first) + steps_.resolution(gene, second);
  for (const double bound : {answer_.lower(gene), answer_.upper(gene)}) {
    const double nearest = std::min(std::abs(first - bound), std::abs(second - bound));
    chance += nearest <= answer_.epsilon * std::abs(bound) ? 0.5 : 0;
  }
  return std::min(chance, 1.0);
}

void BreedingChecks::add(const Offspring& offspring) {
  const std::size_t size = answer_.settings.population;
  const auto is_place = [&](std::int32_t parent) {
    return parent >= 0 && static_cast<std::size_t>(parent) < size;
  };
  for (std::size_t child = 0; child < size; ++child) {
    if (!is_place(offspring.first(child)) ||
        !(offspring.is_elite(child) || is_place(offspring.second(child)))) {
      lineage_.forbid(true, "a parent is not in the population",
                      {{"run", offspring.run}, {"child", child}});
      return;
    }
  }
  selection_.add(offspring);
  steps_.begin(offspring.before);
  for (std::size_t child = 0; child < size; ++child) {
    const std::size_t next = (child + 1) % size;
    if (!offspring.is_elite(child)) {
      lineage_.forbid(!offspring.is_elite(next) && offspring.second(child) != offspring.first(next),
                      "the second parent is not the next child's first",
                      {{"run", offspring.run}, {"child", child}});
      add_child(offspring, child);
    }
  }
}

void BreedingChecks::add_child(const Offspring& offspring, std::size_t child) {
  const Settings& settings = answer_.settings;
  const Family family{offspring.before.genome(offspring.first(child)),
                      offspring.before.genome(offspring.second(child)),
                      offspring.after.genome(child)};
  const bool uniform = settings.crossover == Crossover::uniform;
  const auto genes = static_cast<double>(settings.dimensions);
  const double crossed = 1 - settings.copy_probability;
  const double gene_mutates = settings.mutation_probability / genes;
  const double gene_mutant = crossed * gene_mutates;

  std::ptrdiff_t new_genes = 0;
  std::size_t new_gene = settings.dimensions;
  double unseen = 0;       // the most that can be the chance of a mutation that does not show
  double gives_first = 1;  // the chance that crossover gives the first parent
  for (std::size_t gene = 0; gene < settings.dimensions; ++gene) {
    if (family.is_new(gene)) {
      ++new_genes;
      new_gene = gene;
    }
    if (family.differ(gene)) {
      gives_first = uniform ? gives_first / 2 : 1 - static_cast<double>(gene + 1) / genes;
    }
    unseen += gene_mutant * hidden(gene, family.first[gene], family.second[gene]);
  }
  const bool is_copy = std::ranges::equal(family.child, family.first);
  const std::ptrdiff_t misfits = uniform ? new_genes : family.misfits_of_one_cut();
  lineage_.forbid(!is_copy && misfits > (settings.mutation_probability > 0 ? 1 : 0),
                  "no crossover and mutation of its parents gives it",
                  {{"run", offspring.run}, {"child", child}});

  const auto count = [&](Proportion* share, bool happened, double chance) {
    share->add(happened, chance - unseen, chance + unseen);
  };
  if (gives_first < 1) {
    count(gives_first == 0 ? &certain_copies_ : &possible_copies_, is_copy,
          settings.copy_probability + crossed * gives_first * (1 - settings.mutation_probability));
  }
  const Probe* last = nullptr;
  for (const Probe& probe : probes_) {
    const auto so_far = static_cast<double>(probe.gene + 1);
    if (family.differ(probe.gene)) {
      count(probe.from_second, family.is_from_second(probe.gene),
            crossed * (uniform ? 0.5 : so_far / genes) * (1 - gene_mutates));
      if (uniform && last != nullptr && family.differ(last->gene)) {
        count(probe.with_last_probe,
              family.is_from_second(probe.gene) && family.is_from_second(last->gene),
              crossed / 4 * (1 - 2 * gene_mutates));
      }
    }
    const double shows =
        1 - hidden(probe.gene, family.first[probe.gene], family.second[probe.gene]);
    probe.mutated->add(family.is_new(probe.gene), gene_mutant * shows, gene_mutant);
    probe.mutated_by_here->add(new_gene <= probe.gene, gene_mutant * so_far - unseen,
                               gene_mutant * so_far);
    last = &probe;
  }

  // A step is known where the parents agree, or are too far apart for a mutation to confuse them.
  if (new_genes == 1) {
    const double first = family.first[new_gene];
    const double second = family.second[new_gene];
    const double value = family.child[new_gene];
    if (first == second || std::abs(first - second) > 20 * answer_.scale(new_gene)) {
      steps_.add(child, new_gene,
                 std::abs(value - first) < std::abs(value - second) ? first : second, value,
                 hidden(new_gene, first, second));
    }
  }
}

void BreedingChecks::report(double slack) const {
  plugins::scores::report(answer_.point, {lineage_.score("lineage")});
  selection_.report(slack);
  copies_.report(answer_.point, "copies", slack);
  crossover_.report(answer_.point, "crossover", slack);
  mutations_.report(answer_.point, "mutations", slack);
  steps_.report(slack);
}

}  // namespace twinbench::genetic::detail
