#include "evaluator.hpp"

namespace twinbench::cubature::detail {
namespace {

class HostBackend final : public Backend {
 public:
  HostBackend(const Plan& plan, BlockFunction function, std::unique_ptr<Evaluator> evaluator,
              int threads)
      : function_(function),
        plain_(plan, function),
        evaluator_(std::move(evaluator)),
        host_{evaluator_ ? evaluator_.get() : &plain_, &plain_, threads} {}

  std::unique_ptr<Refiner> adaptive(const Plan& plan, Count memory) override {
    return host_adaptive(plan, memory, host_);
  }

  std::unique_ptr<Strata> strata(const Plan& plan, const StrataLimits& limits) override {
    return host_strata(plan, limits, host_);
  }

  [[nodiscard]] Pace pace() const override {
    return {Count{1} << 16, Count{1} << 22, Count{1} << 15, 8};
  }

  void evaluate(const void* integrand, const Block& block) override { function_(integrand, block); }

  const Change* place(std::span<const Change> changes) override { return changes.data(); }

 private:
  BlockFunction function_;
  PlainEvaluator plain_;
  std::unique_ptr<Evaluator> evaluator_;
  Host host_;
};

}  // namespace

std::unique_ptr<Backend> host_backend(const Plan& plan, BlockFunction function,
                                      std::unique_ptr<Evaluator> evaluator, int threads) {
  return std::make_unique<HostBackend>(plan, function, std::move(evaluator), threads);
}

std::unique_ptr<Solver> reference_solver(const Plan& plan, BlockFunction function) {
  validate(plan);
  return make_solver(plan, host_backend(plan, function, nullptr, 1));
}

std::unique_ptr<Solver> cpu_solver(const Plan& plan, BlockFunction function, CpuOptions cpu) {
  validate(plan);
  cpu.threads = cpu.threads > 0 ? cpu.threads : omp_get_max_threads();
  return make_solver(
      plan, host_backend(plan, function, block_evaluator(plan, function, cpu, 0), cpu.threads));
}

}  // namespace twinbench::cubature::detail
