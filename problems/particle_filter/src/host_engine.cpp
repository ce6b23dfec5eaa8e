// A batch of filters on the CPU: sharing the filters, or each filter's tiles, among threads.
#include <twinbench/common/detail/ranges.hpp>
#include <twinbench/particle_filter/detail/engine.hpp>
#include <twinbench/particle_filter/detail/trajectories.hpp>

#include "host_clouds.hpp"
#include "sizes.hpp"

namespace twinbench::particle_filter::detail {
namespace {

template <class Real>
class HostEngine final : public Engine<Real> {
 public:
  HostEngine(const typename Kernels<Real>::Cpu& own, const ModelBytes& models,
             const Settings& settings, const CpuOptions& options, Loops loops)
      : models_(models.bytes.begin(), models.bytes.end()),
        stream_(settings.stream),
        filters_(models.count),
        layout_(lay_out(settings, filters_, models.variables, sizeof(Real))),
        threads_(options.threads > 0 ? options.threads : omp_get_max_threads()),
        kernels_(kernels_for<Real>(options.instruction_set, loops)),
        own_(own),
        move_(loops == Loops::plain ? own.plain : own.vector),
        form_(models.form),
        clouds_(layout_, filters_) {}

  void advance(std::span<const Real> observations, const Outputs<Real>& outputs,
               const Recording& recording, const Schedule& schedule) override {
    const std::size_t count = count_steps(form_, observations.size(), schedule);
    const Call call{{observations.data(), schedule.instants.data(), schedule.firsts.data(), form_},
                    count,
                    outputs,
                    recording,
                    check_call(layout_, filters_, steps_, count, outputs, recording)};
    check_simulated(outputs.simulated.size(), recording.times.size() * filters_ * layout_.particles,
                    form_, own_.observe != nullptr);
    if (!outputs.trajectories.empty()) {
      ancestors_.resize(filters_ * count * layout_.padded);
      past_states_.resize(ancestors_.size() * call.selection.count);
    }
    // A thread with whole filters never waits, and keeps each in its cache.
    const auto threads = static_cast<std::size_t>(threads_);
    const std::size_t useful =
        std::min<std::size_t>(threads, layout_.tiles / tiles_worth_a_thread());
    const bool whole_filters = (filters_ + threads - 1) / threads * useful <= filters_ * 3 / 2;
    const auto run_filters = [&](std::size_t begin, std::size_t end) {
      for (std::size_t filter = begin; filter < end; ++filter) {
        run_filter(call, filter, whole_filters ? 1 : threads_);
      }
    };
    twinbench::detail::balanced_ranges(filters_, 1, whole_filters ? threads_ : 1, run_filters);
    steps_ += count;
  }

  void restart(RandomStream stream) override {
    stream_ = stream;
    steps_ = 0;
  }

  [[nodiscard]] Checkpoint<Real> state() const override {
    return clouds_.checkpoint(steps_, stream_);
  }

  void set_state(const Checkpoint<Real>& checkpoint) override {
    clouds_.restore(checkpoint);
    stream_ = checkpoint.stream;
    steps_ = checkpoint.steps;
  }

  void set_models(std::span<const std::byte> models) override {
    check_model_bytes(models.size(), models_.size());
    models_.assign(models.begin(), models.end());
  }

 private:
  [[nodiscard]] std::size_t tiles_worth_a_thread() const { return form_.is_timed ? 1 : 4; }

  struct Call {
    Series<Real> series;
    std::size_t count;
    const Outputs<Real>& outputs;
    const Recording& recording;
    Selection selection;
  };

  template <class Element>
  static Element* at(std::span<Element> output, std::size_t index) {
    return output.empty() ? nullptr : output.data() + index;
  }

  void run_filter(const Call& call, std::size_t filter, int threads) {
    const Cloud<Real> cloud = clouds_[filter];
    const std::size_t count = call.count;
    const std::byte* model = models_.data() + filter * (models_.size() / filters_);
    const std::vector<std::size_t>& times = call.recording.times;
    std::vector<std::byte> shared;
    Step<Real> step{};
    for (std::size_t time = 0, snapshot = 0; time < count; ++time) {
      step = call.series.step(stream_of(stream_, filter), time, steps_ + time);
      shared.resize((step.substeps + 1) * own_.shared_bytes);
      own_.share(model, step, shared.data());
      const bool recorded = snapshot < times.size() && times[snapshot] == time;
      const bool weights_needed = recorded || layout_.ess_threshold < 1 || time + 1 == count;
      const std::size_t row = filter * count + time;
      parallel_ranges(
          layout_.tiles, tiles_worth_a_thread(), threads, [&](std::size_t begin, std::size_t end) {
            Tile<Real> tile{};
            for (std::size_t number = begin; number < end; ++number) {
              place_tile(layout_, number, tile);
              kernels_.inherit(cloud, step.number, tile);
              move_(model, cloud, step, shared.data(), tile);
              kernels_.weigh(cloud, step.number, tile);
              if (weights_needed) {
                std::copy_n(tile.log_weights, tile.count, cloud.log_weights + tile.first);
              }
              if (!call.outputs.trajectories.empty()) {
                remember(call, cloud, step.number, tile, row);
              }
              if (recorded) {
                record(call, model, cloud, step, tile, snapshot * filters_ + filter);
              }
            }
          });
      snapshot += recorded ? 1 : 0;
      conclude(cloud, step, step.number == 0 ? 0 : next_log_scale(cloud.summary()), threads,
               at(call.outputs.means, row * layout_.variables),
               at(call.outputs.effective_sizes, row));
      if (double* running = at(call.outputs.running_log_likelihood, row)) {
        *running = cloud.summary().log_likelihood;
      }
    }
    if (!call.outputs.log_likelihood.empty()) {
      call.outputs.log_likelihood[filter] = cloud.summary().log_likelihood;
    }
    if (!call.outputs.trajectories.empty()) {
      trace(call, filter, step, threads);
    }
  }

  History<Real> history(const Call& call, std::size_t row) {
    return history_at<Real>({past_states_.data(), ancestors_.data()}, layout_, call.selection, row);
  }

  void remember(const Call& call, const Cloud<Real>& cloud, std::uint32_t step,
                const Tile<Real>& tile, std::size_t row) {
    const History<Real> kept = history(call, row);
    std::copy_n(tile.ancestors, tile.count, kept.ancestors + tile.first);
    for (std::size_t slot = 0; slot < call.selection.count; ++slot) {
      std::copy_n(cloud.states(step, call.selection.variables[slot]) + tile.first, tile.count,
                  kept.states + slot * layout_.padded + tile.first);
    }
  }

  void record(const Call& call, const void* model, const Cloud<Real>& cloud, const Step<Real>& step,
              const Tile<Real>& tile, std::size_t row) const {
    if (Real* target = at(call.outputs.simulated, row * layout_.particles * form_.observations)) {
      own_.observe(model, cloud, step, tile, target);
    }
    const std::size_t first = row * layout_.particles + tile.first;
    if (Real* target = at(call.outputs.log_weights, first)) {
      std::copy_n(tile.log_weights, tile.count, target);
    }
    const std::size_t width = call.selection.count;
    Real* target = at(call.outputs.states, first * width);
    for (std::size_t slot = 0; target != nullptr && slot < width; ++slot) {
      const Real* source = cloud.states(step.number, call.selection.variables[slot]) + tile.first;
      for (std::size_t place = 0; place < tile.count; ++place) {
        target[place * width + slot] = source[place];
      }
    }
  }

  void trace(const Call& call, std::size_t filter, const Step<Real>& last, int threads) {
    constexpr std::size_t paths_worth_a_thread = 64;
    const std::size_t count = call.count;
    const std::size_t paths = call.recording.trajectories;
    parallel_ranges(paths, paths_worth_a_thread, threads, [&](std::size_t begin, std::size_t end) {
      for (std::size_t path = begin; path < end; ++path) {
        trace_path(
            clouds_[filter], last, history(call, filter * count), call.selection, count, path,
            paths,
            at(call.outputs.trajectories, (filter * paths + path) * count * call.selection.count));
      }
    });
  }

  std::vector<std::byte> models_;
  RandomStream stream_;
  std::uint32_t steps_ = 0;
  std::size_t filters_;
  Layout layout_;
  int threads_;
  TileKernels<Real> kernels_;
  typename Kernels<Real>::Cpu own_;  // the model's
  MoveTile<Real>* move_;
  Form form_;
  HostClouds<Real> clouds_;
  std::vector<std::uint32_t> ancestors_;
  std::vector<Real> past_states_;
};

}  // namespace

template <class Real>
std::unique_ptr<Engine<Real>> host_engine(const typename Kernels<Real>::Cpu& kernels,
                                          const ModelBytes& models, const Settings& settings,
                                          const CpuOptions& options, Loops loops) {
  return std::make_unique<HostEngine<Real>>(kernels, models, settings, options, loops);
}

template std::unique_ptr<Engine<float>> host_engine<float>(const Kernels<float>::Cpu&,
                                                           const ModelBytes&, const Settings&,
                                                           const CpuOptions&, Loops);
template std::unique_ptr<Engine<double>> host_engine<double>(const Kernels<double>::Cpu&,
                                                             const ModelBytes&, const Settings&,
                                                             const CpuOptions&, Loops);

}  // namespace twinbench::particle_filter::detail
