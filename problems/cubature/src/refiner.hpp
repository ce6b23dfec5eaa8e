// The parts from which a solver is put together.
#pragma once

#include <twinbench/cubature/detail/solver.hpp>

#include <memory>
#include <span>
#include <vector>

#include "goal.hpp"
#include "rule.hpp"

namespace twinbench::cubature::detail {

struct Task {
  const void* integrand;
  Domain domain;
  RandomStream stream;
};

/// One method at work on one integral.
class Refiner {
 public:
  virtual ~Refiner() = default;

  /// `task` lasts until the next start.
  virtual void start(const Task& task) = 0;
  /// Goes on from where it stopped. Errors are infinite until the limit allows a first estimate.
  virtual Progress advance(const Goal& goal) = 0;
  /// The working coordinates of a `Progress::fault`.
  virtual std::vector<double> locate(Word fault) = 0;
};

template <class Type>
inline constexpr Count bytes_of = sizeof(Type);

/// That of a refiner which has done nothing.
Progress no_progress();

/// The regions that fit in `memory` bytes at `bytes_each`, or that the budget can make if fewer.
Count region_capacity(const Plan& plan, Count points, Count memory, Count bytes_each);

/// The working coordinates of a point of a rule in a region.
std::vector<double> rule_point(const Rule& rule, std::span<const Interval> box, int point);

/// The regions of a sampling method, their importance maps and their sums, on one device.
class Strata {
 public:
  virtual ~Strata() = default;

  /// One region, with uniform maps.
  virtual void reset(const Task& task) = 0;
  /// Samples, fits the maps to what it saw, and forgets the samples.
  virtual void train(const LatticePass& pass) = 0;
  /// Returns each replicate's sums, by region, replicate and component. Waits for the device.
  virtual std::span<const LatticeSum> sample(const LatticePass& pass) = 0;
  /// Bisects these regions, which were trained last. The upper halves follow the `regions` there
  /// are.
  virtual void split(std::span<const int> chosen, int regions) = 0;
  /// The working coordinates of a point at which a value was not finite, if there has been one.
  virtual const std::vector<double>& fault() = 0;
};

/// The most that a sampling method asks of its `Strata`.
struct StrataLimits {
  int regions;
  Count kept;  ///< training points, over all regions
  int items;
};

inline constexpr int replicates = 32;
inline constexpr int max_strata = 128;

StrataLimits strata_limits(const Plan& plan, Method method, Count memory);

class SamplingRefiner : public Refiner {
 public:
  /// Before any other work, estimates from `replicates` untrained lattices of 2^`level` points.
  virtual Progress glance(int level) = 0;
};

std::unique_ptr<SamplingRefiner> sampler(const Plan& plan, const StrataLimits& limits,
                                         std::unique_ptr<Strata> strata);

/// Amounts of work that suit a device, in `Method::automatic`.
struct Pace {
  Count head_start;  ///< the points that the rule has to itself
  Count horizon;     ///< or up to this many, if it should converge within them
  Count turn;        ///< the points of a rule that are worth a turn
  int glance_level;  ///< the least
};

/// Makes the parts that differ between devices.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::unique_ptr<Refiner> adaptive(const Plan& plan, Count memory) = 0;
  virtual std::unique_ptr<Strata> strata(const Plan& plan, const StrataLimits& limits) = 0;
  [[nodiscard]] virtual Pace pace() const = 0;
  /// For a block of any size in the host's memory.
  virtual void evaluate(const void* integrand, const Block& block) = 0;
  /// What `Domain::changes` should be, until the next call.
  virtual const Change* place(std::span<const Change> changes) = 0;
};

std::unique_ptr<Solver> make_solver(const Plan& plan, std::unique_ptr<Backend> backend);

}  // namespace twinbench::cubature::detail
