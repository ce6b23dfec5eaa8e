// Batches of POMCP episodes on the CPU, with SIMD and threads. twinbench_add_model compiles the
// kernels of a model that is not built in.
#pragma once

#include <twinbench/common/cpu.hpp>
#include <twinbench/pomdp/batch.hpp>
#include <twinbench/pomdp/detail/kernels.hpp>
#include <twinbench/pomdp/episodes.hpp>

#include <memory>
#include <vector>

namespace twinbench::pomdp {
namespace detail {

/// The threads of a batch, and their workspaces.
class BatchThreads {
 public:
  BatchThreads(Plan plan, const Batch& batch, const Kernels::Cpu& kernels, int threads);

  [[nodiscard]] const Plan& plan() const { return plan_; }

  /// Gives the number of episodes that lost their belief.
  std::uint32_t run(const void* jobs, std::size_t job_bytes, RandomStream stream,
                    const ResultPointers& results);

 private:
  struct Free {
    void operator()(std::uint32_t* words) const;
  };

  void play_alone(const void* jobs, std::size_t job_bytes, const PomcpCall& call);
  void play_together(const void* jobs, const PomcpCall& call);

  Plan plan_;
  Batch batch_;
  Kernels::Cpu kernels_;
  std::vector<std::uint32_t> next_;  // for each job, the first episode that no thread has taken
  std::size_t threads_;
  std::size_t players_ = 0;  // for each thread
  std::size_t teams_ = 0;
  std::size_t team_threads_ = 0;  // in all
  std::unique_ptr<std::uint32_t, Free> workspaces_;
};

}  // namespace detail

/// Sets aside all the memory of a batch; running it allocates nothing more.
template <class Model>
class Pomcp {
 public:
  /// Throws `std::invalid_argument` for an argument out of range.
  Pomcp(std::vector<Job<Model>> jobs, const Batch& batch, const CpuOptions& options = {})
      : jobs_(std::move(jobs)),
        batch_(batch),
        threads_(detail::plan_for<Model>(jobs_, batch), batch,
                 detail::cpu_kernels<detail::Kernels, Model>(options.instruction_set),
                 options.threads) {}

  /// Takes other jobs and keeps the memory, if as many of them need the same workspaces.
  [[nodiscard]] bool set_jobs(const std::vector<Job<Model>>& jobs) {
    const bool fits =
        jobs.size() == jobs_.size() && detail::plan_for<Model>(jobs, batch_) == threads_.plan();
    if (fits) {
      jobs_ = std::vector(jobs);
    }
    return fits;
  }

  /// Gives the number of episodes that lost their belief.
  std::uint32_t run(RandomStream stream, const ResultPointers& results) {
    return threads_.run(jobs_.data(), sizeof(Job<Model>), stream, results);
  }

  [[nodiscard]] Results run(RandomStream stream) {
    Results results =
        detail::allocate_results<detail::Vector>(jobs_.size(), batch_, threads_.plan().actions);
    run(stream, detail::pointers_to(results));
    return results;
  }

 private:
  std::vector<Job<Model>> jobs_;
  Batch batch_;
  detail::BatchThreads threads_;
};

/// The totals of one job's episodes, whose steps are its moves.
Totals totals_of(const Results& results, const Batch& batch, std::size_t job);

}  // namespace twinbench::pomdp
