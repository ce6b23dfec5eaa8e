// What a batch of runs is given and what it gives back, on either device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace twinbench::genetic {

inline constexpr std::size_t max_population = std::size_t{1} << 30;
inline constexpr std::size_t max_dimensions = std::size_t{1} << 28;
inline constexpr std::size_t max_generations = std::size_t{1} << 30;
inline constexpr std::size_t max_runs = std::size_t{1} << 24;
inline constexpr std::size_t max_tournament = std::size_t{1} << 16;

inline constexpr double usual_mutation_share = 0.001;

enum class Crossover : std::uint8_t {
  one_point,  ///< the second parent gives the genes from a cut on, drawn from 0 to dimensions - 1
  uniform     ///< each gene comes from either parent with equal chances
};

enum class Method : std::uint8_t {
  genetic,
  /// Each individual meets a trial, and the fitter stays. The trial takes some genes from a donor
  /// plus a multiple of the difference of two more. That multiple and the share of genes adapt.
  differential_evolution
};

/// In the genetic algorithm, winner i is the fittest of `tournament` draws with replacement, or of
/// equals the first drawn. Child i's parents are winners i and i + 1, wrapping round.
struct Settings {
  std::size_t population = 200;
  std::size_t dimensions = 10;
  std::size_t runs = 1;            ///< independent of one another
  std::size_t generations = 1000;  ///< the most that are bred from the first, which is number 0
  std::optional<double> target{};  ///< a run stops once a fitness reaches this
  /// One number for each gene, or one for all. They are rounded inwards to the genes' precision.
  std::vector<double> lower{-5.12};
  std::vector<double> upper{5.12};
  std::size_t tournament = 7;
  double copy_probability = 0.1;  ///< that a child is its first parent, unchanged
  Crossover crossover = Crossover::one_point;
  double mutation_probability = 0.05;  ///< that one gene of a crossed child gains a normal
  /// That normal's standard deviation. By default it is `usual_mutation_share` of the gene's width.
  std::optional<double> mutation_scale{};
  std::size_t elites = 0;  ///< the fittest, or of equals the first, keep their places unchanged
  std::vector<double> mutation_scales{};  ///< one for each gene, in place of `mutation_scale`
  /// Differential evolution reads none of the members from `tournament` to `mutation_scales`.
  Method method = Method::genetic;
  std::optional<double> target_cost{};  ///< in place of `target`, for an objective with a `cost`
  std::size_t patience =
      0;  ///< unless 0, a run stops after this many generations without a new best
};

/// Where a call writes, in row-major order. An empty span is left out.
template <class Real>
struct Outputs {
  /// [runs][dimensions]: the fittest of any generation, or of equals the earliest.
  std::span<Real> best_genome{};
  /// [runs], of that genome. NaN only if every fitness was.
  std::span<Real> best_fitness{};
  /// [runs]: the number of the last generation.
  std::span<std::int32_t> generations{};
  /// [runs][generations + 1], and NaN after a run's last generation.
  std::span<Real> generation_best{};
  /// Likewise. It is the mean of the fitnesses that are not NaN.
  std::span<double> generation_mean{};
  /// [runs][2][population][dimensions]: the generation before the last, or NaN if there was none,
  /// and the last.
  std::span<Real> populations{};
  /// [runs][2][population], of those.
  std::span<Real> fitnesses{};
  /// [runs][population][2]: the places of the last generation's parents in the one before. An elite
  /// has -1 for its second, and generation 0 for both.
  std::span<std::int32_t> parents{};
  /// [runs]: the negative of `best_fitness`, for an objective that has only a `cost`.
  std::span<Real> best_cost{};
  /// [runs][population][dimensions]. Differential evolution writes this and the next two in place
  /// of `parents`, for the last generation. Generation 0 has NaN and -1.
  std::span<Real> trials{};
  /// [runs][population][3]: a trial's genes are its own, or the first's plus weight * (second -
  /// third).
  std::span<std::int32_t> donors{};
  /// [runs][population][3][2]: the weight and the crossover rate of the individual before, of its
  /// trial, and of the one that stays.
  std::span<Real> controls{};
};

}  // namespace twinbench::genetic
