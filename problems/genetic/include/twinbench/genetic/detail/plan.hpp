// The settings and arrays as kernels take them.
#pragma once

#include <twinbench/common/philox.hpp>
#include <twinbench/genetic/detail/ranking.hpp>

#include <cstddef>
#include <cstdint>

namespace twinbench::genetic::detail {

/// The genes that one word of uniform crossover decides.
inline constexpr std::uint32_t segment_size = 32;

template <class Real>
struct Plan {
  std::uint32_t population;
  std::uint32_t dimensions;
  std::uint32_t runs;
  std::uint32_t generations;
  std::uint32_t tiles;
  std::uint32_t groups;
  std::uint32_t tournament;
  std::uint32_t elites;
  std::uint64_t copy_below;    ///< a word below this makes a copy,
  std::uint64_t mutate_below;  ///< and any other below this a mutant
  bool uniform;
  bool is_differential;
  std::uint32_t patience;
  Real mutation_scale;
  Key<Real> target;  ///< `unreachable_key` if there is none
  const Real* lower;
  const Real* upper;
  const Real* scale_factors;  ///< by which each gene multiplies `mutation_scale`

  [[nodiscard]] TWINBENCH_INLINE bool may_stop_early() const {
    return target != unreachable_key<Real> || patience > 0;
  }
};

/// A call's `Outputs` and its start. Any may be null.
template <class Real>
struct Arrays {
  const Real* start;
  Real* best_genome;
  Real* best_fitness;
  std::int32_t* generations;
  Real* generation_best;
  double* generation_mean;
  Real* populations;
  Real* fitnesses;
  std::int32_t* parents;
  Real* best_cost;
  Real* trials;
  std::int32_t* donors;
  Real* controls;
};

/// One run's generation in the making. The device chooses the layout of its genes.
template <class Real>
struct Generation {
  RandomStream stream;
  std::uint32_t number;
  Rank<Real> last_elite;  ///< of the parents, if there are elites
  const Real* parent_genes;
  const Key<Real>* parent_keys;
  Real* genes;
  Key<Real>* keys;
  const Real* start;      ///< or null
  std::int32_t* parents;  ///< or null
  // Only differential evolution uses these.
  const std::uint32_t* parent_controls;
  std::uint32_t* controls;
  const Arrays<Real>* arrays;
  std::size_t first;  ///< of the run's individuals, among all
};

/// The part of a generation that is the same on every device.
template <class Real>
TWINBENCH_INLINE Generation<Real> generation_of(const Plan<Real>& plan, const Arrays<Real>& arrays,
                                                RandomStream stream, std::uint32_t run,
                                                std::uint32_t number) {
  const std::size_t first = std::size_t{run} * plan.population;
  Generation<Real> generation{};
  generation.stream = {stream.seed, stream.id + run};
  generation.number = number;
  generation.start = arrays.start != nullptr ? arrays.start + first * plan.dimensions : nullptr;
  generation.parents = arrays.parents != nullptr ? arrays.parents + 2 * first : nullptr;
  generation.arrays = &arrays;
  generation.first = first;
  return generation;
}

template <class Real>
TWINBENCH_INLINE void write_best(const Plan<Real>& plan, const Arrays<Real>& arrays,
                                 std::uint32_t run, std::uint32_t number, Key<Real> best) {
  if (arrays.generation_best != nullptr) {
    arrays.generation_best[std::size_t{run} * (plan.generations + 1) + number] =
        fitness_of<Real>(best);
  }
}

template <class Real>
TWINBENCH_INLINE void write_mean(const Plan<Real>& plan, const Arrays<Real>& arrays,
                                 std::uint32_t run, std::uint32_t number,
                                 const Summary<Real>& whole) {
  if (arrays.generation_mean != nullptr) {
    arrays.generation_mean[std::size_t{run} * (plan.generations + 1) + number] =
        whole.count > 0 ? whole.sum / whole.count : fitness_of<double>(nan_key<double>);
  }
}

/// An empty summary writes NaN.
template <class Real>
TWINBENCH_INLINE void write_history(const Plan<Real>& plan, const Arrays<Real>& arrays,
                                    std::uint32_t run, std::uint32_t number,
                                    const Summary<Real>& whole) {
  write_best(plan, arrays, run, number, whole.best.key);
  write_mean(plan, arrays, run, number, whole);
}

template <class Real>
TWINBENCH_INLINE void write_outcome(const Arrays<Real>& arrays, std::uint32_t run,
                                    std::uint32_t last, Key<Real> best) {
  if (arrays.best_fitness != nullptr) {
    arrays.best_fitness[run] = fitness_of<Real>(best);
  }
  if (arrays.best_cost != nullptr) {
    arrays.best_cost[run] =
        best == nan_key<Real> ? fitness_of<Real>(best) : 0 - fitness_of<Real>(best);
  }
  if (arrays.generations != nullptr) {
    arrays.generations[run] = static_cast<std::int32_t>(last);
  }
}

}  // namespace twinbench::genetic::detail
