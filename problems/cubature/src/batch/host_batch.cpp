// Batches on the CPU, whose threads share the members.
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <exception>
#include <mutex>
#include "../evaluator.hpp"
#include "batch_solver.hpp"

namespace twinbench::cubature::detail {
namespace {

struct OneLane {
  static constexpr int size = 1;

  int pairs = 0;  ///< that are pending

  static int lane() { return 0; }
  static double sum(double value) { return value; }
  static double most(double value) { return value; }
  static int before(bool flag, int& total) {
    total += flag ? 1 : 0;
    return 0;
  }
  int reserve(int count) { return std::exchange(pairs, pairs + count); }
};

/// One thread's slot, in which it takes one member after another. Its vectors' lanes hold the
/// points of that member's regions.
class HostSlot {
 public:
  HostSlot(const Plan& plan, const SlotSizes& sizes, BlockFunction function,
           std::unique_ptr<Evaluator> evaluator)
      : components_(plan.components),
        function_(function),
        evaluator_(std::move(evaluator)),
        intervals_(Count{sizes.capacity} * plan.dimensions),
        estimates_(Count{sizes.capacity} * components_),
        cuts_(sizes.capacity),
        line_(sizes.line),
        lines_(sizes.pending * line_),
        sums_(sizes.pending * components_ * summed_orbits),
        pending_(sizes.pending),
        parents_(Count{sizes.most_cuts} * components_) {}

  void attach(MemberPool& pool) {
    pool.regions = {intervals_.data(), estimates_.data(), cuts_.data()};
    pool.found = {lines_.data(), sums_.data(), line_, 1, components_, 1};
    pool.pending = pending_.data();
    pool.parents = parents_.data();
    pool.counts = &count_;
  }

  /// True if it has converged.
  bool integrate(const MemberPool& pool, const Rule& rule, const Task& task) {
    int pending = 1 << pool.cover_bits;
    for (int part = 0; part < pending; ++part) {
      cover_part(pool, 0, part);
    }
    for (bool is_first = true; pending > 0; is_first = false) {
      evaluator_->apply_rule({&task, &rule, intervals_.data(), pending_.data(), pending,
                              round_up(rule.layout.points, block_multiple), pool.found});
      for (int index = 0; index < pending; ++index) {
        estimate_pending(pool, index, is_first);
        if (!is_first && index % 2 == 1) {
          finish_pair(pool, index / 2);
        }
      }
      OneLane team;
      MemberReview(team, pool, 0).run();
      pending = 2 * team.pairs;
    }
    return count_ == 0;
  }

  bool rises(const Task& task, std::span<const double> far_pairs) {
    const int dimensions = task.domain.dimensions;
    const int count = static_cast<int>(far_pairs.size()) / dimensions;
    far_values_.resize(Count{count} * components_);
    function_(task.integrand,
              {far_pairs.data(), far_values_.data(), count, count, dimensions, count});
    bool found = false;
    for (std::size_t inner = 0; inner < far_values_.size(); inner += 2) {
      found = found || is_rise(far_values_[inner], far_values_[inner + 1]);
    }
    return found;
  }

 private:
  int components_;
  BlockFunction function_;
  std::unique_ptr<Evaluator> evaluator_;
  std::vector<Interval> intervals_;
  std::vector<Estimate> estimates_;
  std::vector<signed char> cuts_;
  Count line_;
  std::vector<double> lines_;
  std::vector<double> sums_;
  std::vector<int> pending_;
  std::vector<double> parents_;
  std::vector<double> far_values_;
  int count_ = 0;
};

class HostBatch final : public BasicBatchSolver {
 public:
  HostBatch(const Plan& own_plan, BlockFunction function, std::optional<CpuOptions> cpu)
      : BasicBatchSolver(own_plan, host_backend(own_plan, function, nullptr, 1)),
        function_(function),
        cpu_(cpu) {
    const int wanted = cpu ? cpu->threads : 1;
    solvers_.resize(wanted > 0 ? wanted : omp_get_max_threads());
    for (std::size_t thread = 0; thread < solvers_.size(); ++thread) {
      slots_.emplace_back(plan, sizes, function, evaluator());
    }
  }

 private:
  [[nodiscard]] std::unique_ptr<Evaluator> evaluator() const {
    if (cpu_) {
      return block_evaluator(plan, function_, {1, cpu_->instruction_set}, 0);
    }
    return std::make_unique<PlainEvaluator>(plan, function_);
  }

  /// Calls `body(thread, begin, end)`, and passes on what it throws when memory runs out.
  template <class Body>
  void share(std::size_t count, std::size_t grain, const Body& body) {
    std::exception_ptr failure;
    std::once_flag once;
    balanced_team_ranges(count, grain, static_cast<int>(slots_.size()),
                         [&](std::size_t thread, std::size_t begin, std::size_t end) {
                           try {
                             body(thread, begin, end);
                           } catch (...) {
                             std::call_once(once, [&] { failure = std::current_exception(); });
                           }
                         });
    if (failure) {
      std::rethrow_exception(failure);
    }
  }

  void solve_small(Integrands integrands, const Domain& domain,
                   std::span<const double> far_pairs) override {
    const std::size_t grain = plan.dimensions == 1 ? 16 : 1;
    share(integrands.count, grain, [&](std::size_t thread, std::size_t member, std::size_t end) {
      HostSlot& slot = slots_[thread];
      MemberPool pool = pool_for(domain);
      slot.attach(pool);
      Task task{nullptr, domain, {}};
      for (; member < end; ++member) {
        task.integrand = integrands[member];
        Count evaluations = 0;
        pool.integrals = &result.integral[member * result.components];
        pool.errors = &result.error[member * result.components];
        pool.evaluations = &evaluations;
        if ((far_pairs.empty() || !slot.rises(task, far_pairs)) &&
            slot.integrate(pool, rule, task)) {
          result.status[member] = Status::converged;
        }
        result.evaluations[member] = evaluations;
      }
    });
  }

  void solve_hard(Integrands integrands, const Box& box, RandomStream stream,
                  std::span<const std::size_t> members) override {
    share(members.size(), 1, [&](std::size_t thread, std::size_t index, std::size_t end) {
      std::unique_ptr<Solver>& solver = solvers_[thread];
      for (; index < end; ++index) {
        if (!solver) {
          solver = make_solver(hard_plan, host_backend(hard_plan, function_, evaluator(), 1));
        }
        result.hard.at(members[index]) = solver->solve(integrands[members[index]], box, stream);
      }
    });
  }

  BlockFunction function_;
  std::optional<CpuOptions> cpu_;
  std::vector<HostSlot> slots_;
  std::vector<std::unique_ptr<Solver>> solvers_;  ///< each thread's, once it has needed one
};

}  // namespace

std::unique_ptr<BatchSolver> host_batch_solver(const Plan& plan, BlockFunction function,
                                               std::optional<CpuOptions> cpu) {
  validate(plan);
  return std::make_unique<HostBatch>(plan, function, cpu);
}

}  // namespace twinbench::cubature::detail
