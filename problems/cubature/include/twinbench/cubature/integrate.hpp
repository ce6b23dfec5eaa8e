// Integration on the CPU. <twinbench/cubature/integrand.hpp> says what an integrand is.
#pragma once

#include <twinbench/cubature/detail/solver.hpp>

namespace twinbench::cubature {

/// Keeps its rule and memory from one integral to the next. The same seed gives the same bits with
/// any threads and instruction set. Bad options or bounds throw `std::invalid_argument`.
template <class Integrand>
class Integrator {
 public:
  explicit Integrator(int dimensions, const Options& options = {}, const CpuOptions& cpu = {})
      : solver_(detail::cpu_solver(
            {dimensions, components_of<Integrand>, options},
            detail::cpu_kernels<detail::Kernels, Integrand>(cpu.instruction_set).vector, cpu)) {}

  /// Only the sampling methods use the random numbers.
  Result integrate(const Integrand& integrand, const Box& box, RandomStream stream = {}) {
    return solver_->solve(&integrand, box, stream);
  }

  /// The same, with the first stream of a seed.
  Result integrate(const Integrand& integrand, const Box& box, std::uint64_t seed) {
    return integrate(integrand, box, RandomStream{seed});
  }

 private:
  std::unique_ptr<detail::Solver> solver_;
};

/// Many small integrals over one box, whose integrands differ in their members. Threads share the
/// integrands, and the bits depend neither on them nor on the rest of a batch over a finite box.
template <class Integrand>
class BatchIntegrator {
 public:
  /// The budget and the tolerances are each member's.
  explicit BatchIntegrator(int dimensions, const Options& options = {}, const CpuOptions& cpu = {})
      : solver_(detail::host_batch_solver(
            {dimensions, components_of<Integrand>, options},
            detail::cpu_kernels<detail::Kernels, Integrand>(cpu.instruction_set).vector, cpu)) {}

  /// The result lasts until the next call.
  const BatchResult& integrate(std::span<const Integrand> integrands, const Box& box,
                               RandomStream stream = {}) {
    return solver_->solve({integrands.data(), sizeof(Integrand), integrands.size()}, box, stream);
  }

 private:
  std::unique_ptr<detail::BatchSolver> solver_;
};

/// One integral, with an `Integrator` of its own.
template <class Integrand>
Result integrate(const Integrand& integrand, const Box& box, const Options& options = {},
                 const CpuOptions& cpu = {}) {
  return Integrator<Integrand>(box.dimensions(), options, cpu).integrate(integrand, box);
}

}  // namespace twinbench::cubature
