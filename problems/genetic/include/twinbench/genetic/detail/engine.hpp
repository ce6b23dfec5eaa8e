// What the optimisers of both devices have in common.
#pragma once

#include <twinbench/common/philox.hpp>
#include <twinbench/genetic/detail/kernels.hpp>
#include <twinbench/genetic/objective.hpp>
#include <twinbench/genetic/settings.hpp>

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace twinbench::genetic {
namespace detail {

/// An optimiser with the type of its objective erased.
template <class Real>
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void run(const void* objective, RandomStream stream, const Outputs<Real>& outputs,
                   std::span<const Real> start) = 0;
  [[nodiscard]] virtual std::size_t runs_at_target() const = 0;
  [[nodiscard]] virtual int block_size() const { return 0; }
};

template <class Real>
std::unique_ptr<Engine<Real>> host_engine(MakeGroup<Real>* make_group, const Settings& settings,
                                          int threads);

template <class Real>
std::unique_ptr<Engine<Real>> device_engine(const typename Kernels<Real>::Cuda& kernels,
                                            const Settings& settings, const CudaOptions& options);

/// A refusal of the member of `Settings` that is called `setting`.
struct InvalidSetting : std::invalid_argument {
  InvalidSetting(const char* name, const std::string& fault)
      : std::invalid_argument(name + fault), setting(name) {}
  const char* setting;
};

/// Every gene's lower bound, and then every upper one.
template <class Real>
std::vector<Real> bounds_of(const Settings& settings);

/// Each gene's standard deviation of mutations, or one for all.
std::vector<double> mutation_scales_of(const Settings& settings);

/// What a plan points to: the bounds, the scale factors, and room for a vector to overhang them.
template <class Real>
std::vector<Real> gene_table_of(const Settings& settings);

template <class Real>
void point_at_gene_table(Plan<Real>& plan, const Real* table) {
  plan.lower = table;
  plan.upper = plan.lower + plan.dimensions;
  plan.scale_factors = plan.upper + plan.dimensions;
}

/// With a `target` in place of any `target_cost`. Throws `InvalidSetting`.
template <class Real>
Settings with_target_fitness(Settings settings, CostForm form);

/// Without its table. Like `bounds_of`, it throws `InvalidSetting`.
template <class Real>
Plan<Real> plan_of(const Settings& settings);

/// Throws `std::invalid_argument` for a span of the wrong size.
template <class Real>
Arrays<Real> arrays_of(const Plan<Real>& plan, const Outputs<Real>& outputs,
                       std::span<const Real> start);

}  // namespace detail

/// An `Optimiser` or a `DeviceOptimiser`.
template <class Objective>
class BasicOptimiser {
 public:
  using Real = typename Objective::Real;

  /// Does every run from its beginning. Run r draws from the stream whose `id` is r higher.
  /// Generation 0 is uniform within the bounds, or is `start`, [runs][population][dimensions],
  /// clamped to them. Throws `std::invalid_argument` for a span of the wrong size.
  void run(const Objective& objective, RandomStream stream, const Outputs<Real>& outputs,
           std::span<const Real> start = {}) {
    engine_->run(&objective, stream, outputs, start);
  }

  /// How many of the last call's runs reached the target. On the GPU it waits for the stream.
  [[nodiscard]] std::size_t runs_at_target() const { return engine_->runs_at_target(); }

 protected:
  explicit BasicOptimiser(std::unique_ptr<detail::Engine<Real>> engine)
      : engine_(std::move(engine)) {
    detail::require_objective<Objective>();
  }

  [[nodiscard]] int chosen_block_size() const { return engine_->block_size(); }

 private:
  std::unique_ptr<detail::Engine<Real>> engine_;
};

}  // namespace twinbench::genetic
