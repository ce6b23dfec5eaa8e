// Sharing runs, or each run's groups, among threads.
#include <twinbench/common/cpu.hpp>
#include <twinbench/genetic/detail/engine.hpp>

#include <atomic>

#include "host_run.hpp"

namespace twinbench::genetic::detail {
namespace {

template <class Real>
class HostEngine final : public Engine<Real> {
 public:
  HostEngine(MakeGroup<Real>* make_group, const Settings& settings, int threads)
      : make_group_(make_group),
        plan_(plan_of<Real>(settings)),
        gene_table_(gene_table_of<Real>(settings)) {
    point_at_gene_table(plan_, gene_table_.data());
    // Sharing a run costs a meeting of the threads in each generation. It pays where threads would
    // otherwise idle, and saves memory where a run is so large that barriers do not count.
    const std::uint32_t offered = threads > 0 ? threads : omp_get_max_threads();
    constexpr std::size_t selection_in_genes = 32;  // what choosing a child's parents costs
    constexpr std::size_t work_worth_barriers = std::size_t{1} << 15;
    constexpr std::size_t work_hiding_barriers = std::size_t{1} << 22;
    constexpr std::uint32_t groups_to_balance = 8;  // for each thread
    const std::size_t work =
        std::size_t{plan_.population} * (plan_.dimensions + selection_in_genes);
    const std::uint32_t sharers = std::min(offered, plan_.groups);
    shares_runs_ = sharers > 1 &&
                   ((work >= work_worth_barriers && sharers >= 2 * plan_.runs) ||
                    (work >= work_hiding_barriers && plan_.groups >= groups_to_balance * offered));
    threads_ = shares_runs_ ? sharers : std::min(offered, plan_.runs);
    for (std::uint32_t thread = 0; thread < threads_; ++thread) {
      scratch_.emplace_back(scratch_size(plan_.dimensions));
      if (thread == 0 || !shares_runs_) {
        runs_.emplace_back(plan_);
      }
    }
  }

  void run(const void* objective, RandomStream stream, const Outputs<Real>& outputs,
           std::span<const Real> start) override {
    const Arrays<Real> arrays = arrays_of(plan_, outputs, start);
    at_target_ = shares_runs_ ? run_together(objective, stream, arrays)
                              : run_apart(objective, stream, arrays);
  }

  [[nodiscard]] std::size_t runs_at_target() const override { return at_target_; }

 private:
  std::size_t run_apart(const void* objective, RandomStream stream, const Arrays<Real>& arrays) {
    std::atomic<std::size_t> at_target = 0;
    std::atomic<std::uint32_t> next = 0;
    parallel_ranges(threads_, 1, static_cast<int>(threads_),
                    [&](std::size_t thread, std::size_t /*end*/) {
                      HostRun<Real>& run = runs_[thread];
                      for (std::uint32_t index = next++; index < plan_.runs; index = next++) {
                        run.begin(arrays, stream, index);
                        do {
                          for (std::uint32_t group = 0; group < plan_.groups; ++group) {
                            run.make(make_group_, objective, group, scratch_[thread].data());
                          }
                        } while (run.advance());
                        at_target += run.at_target() ? 1 : 0;
                      }
                    });
    return at_target;
  }

  std::size_t run_together(const void* objective, RandomStream stream, const Arrays<Real>& arrays) {
    std::size_t at_target = 0;
    HostRun<Real>& run = runs_[0];
    for (std::uint32_t index = 0; index < plan_.runs; ++index) {
      run.begin(arrays, stream, index);
      do {
        twinbench::detail::run_shares(threads_, [&](std::size_t thread) {
          for (std::size_t group = plan_.groups * thread / threads_;
               group < plan_.groups * (thread + 1) / threads_; ++group) {
            run.make(make_group_, objective, group, scratch_[thread].data());
          }
        });
      } while (run.advance());
      at_target += run.at_target() ? 1 : 0;
    }
    return at_target;
  }

  MakeGroup<Real>* make_group_;
  Plan<Real> plan_;
  std::vector<Real> gene_table_;
  bool shares_runs_;
  std::uint32_t threads_;
  std::vector<Buffer<Real>> scratch_;
  std::vector<HostRun<Real>> runs_;
  std::size_t at_target_ = 0;
};

}  // namespace

template <class Real>
std::unique_ptr<Engine<Real>> host_engine(MakeGroup<Real>* make_group, const Settings& settings,
                                          int threads) {
  return std::make_unique<HostEngine<Real>>(make_group, settings, threads);
}

template std::unique_ptr<Engine<float>> host_engine(MakeGroup<float>*, const Settings&, int);
template std::unique_ptr<Engine<double>> host_engine(MakeGroup<double>*, const Settings&, int);

}  // namespace twinbench::genetic::detail
