#include <twinbench/common/detail/ranges.hpp>
#include <twinbench/particle_filter/detail/trajectories.hpp>
#include <twinbench/particle_filter/filter.hpp>

#include "host_clouds.hpp"
#include "sizes.hpp"

namespace twinbench::particle_filter {

using namespace detail;

template <class Real>
class BasicFilter<Real>::Batch {
 public:
  Batch(const ModelCode<Real>& code, std::span<const std::byte> given, const Settings& settings,
        const CpuOptions& options, Loops loops)
      : models(given.begin(), given.end()),
        stream(settings.stream),
        filters_(given.size() / code.model_bytes),
        model_bytes_(code.model_bytes),
        layout_(lay_out(settings, filters_, code.variables, sizeof(Real))),
        threads_(options.threads > 0 ? options.threads : omp_get_max_threads()),
        kernels_(kernels_for<Real>(options.instruction_set, loops)),
        move_(code.mover(options.instruction_set, loops)),
        clouds_(layout_, filters_) {}

  void advance(std::span<const Real> observations, const Outputs<Real>& outputs,
               const Recording& recording) {
    const Call call{observations, outputs, recording,
                    check_call(layout_, filters_, steps, observations.size(), outputs, recording)};
    if (!outputs.trajectories.empty()) {
      ancestors_.resize(filters_ * observations.size() * layout_.padded);
      past_states_.resize(ancestors_.size() * call.selection.count);
    }
    // A thread with whole filters never waits, and keeps each in its cache.
    const auto threads = static_cast<std::size_t>(threads_);
    const std::size_t useful = std::min<std::size_t>(threads, layout_.tiles / tiles_worth_a_thread);
    const bool whole_filters = (filters_ + threads - 1) / threads * useful <= filters_ * 3 / 2;
    const auto run_filters = [&](std::size_t begin, std::size_t end) {
      for (std::size_t filter = begin; filter < end; ++filter) {
        run_filter(call, filter, whole_filters ? 1 : threads_);
      }
    };
    twinbench::detail::balanced_ranges(filters_, 1, whole_filters ? threads_ : 1, run_filters);
    steps += observations.size();
  }

  [[nodiscard]] HostClouds<Real>& clouds() { return clouds_; }

  std::vector<std::byte> models;
  RandomStream stream;
  std::uint32_t steps = 0;

 private:
  static constexpr std::size_t tiles_worth_a_thread = 4;

  struct Call {
    std::span<const Real> observations;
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
    const std::size_t count = call.observations.size();
    const std::vector<std::size_t>& times = call.recording.times;
    Step<Real> step{};
    for (std::size_t time = 0, snapshot = 0; time < count; ++time) {
      step = {stream_of(stream, filter), static_cast<std::uint32_t>(steps + time),
              call.observations[time]};
      const bool recorded = snapshot < times.size() && times[snapshot] == time;
      const bool weights_needed = recorded || layout_.ess_threshold < 1 || time + 1 == count;
      const std::size_t row = filter * count + time;
      parallel_ranges(
          layout_.tiles, tiles_worth_a_thread, threads, [&](std::size_t begin, std::size_t end) {
            Tile<Real> tile{};
            for (std::size_t number = begin; number < end; ++number) {
              place_tile(layout_, number, tile);
              kernels_.inherit(cloud, step.number, tile);
              move_(models.data() + filter * model_bytes_, cloud, step, tile);
              kernels_.weigh(cloud, step.number, tile);
              if (weights_needed) {
                std::copy_n(tile.log_weights, tile.count, cloud.log_weights + tile.first);
              }
              if (!call.outputs.trajectories.empty()) {
                remember(call, cloud, step.number, tile, row);
              }
              if (recorded) {
                record(call, cloud, step.number, tile, snapshot * filters_ + filter);
              }
            }
          });
      snapshot += recorded ? 1 : 0;
      conclude(cloud, step, step.number == 0 ? 0 : next_log_scale(cloud.summary()), threads,
               at(call.outputs.means, row * layout_.variables),
               at(call.outputs.effective_sizes, row));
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

  void record(const Call& call, const Cloud<Real>& cloud, std::uint32_t step,
              const Tile<Real>& tile, std::size_t row) const {
    const std::size_t first = row * layout_.particles + tile.first;
    if (Real* target = at(call.outputs.log_weights, first)) {
      std::copy_n(tile.log_weights, tile.count, target);
    }
    const std::size_t width = call.selection.count;
    Real* target = at(call.outputs.states, first * width);
    for (std::size_t slot = 0; target != nullptr && slot < width; ++slot) {
      const Real* source = cloud.states(step, call.selection.variables[slot]) + tile.first;
      for (std::size_t place = 0; place < tile.count; ++place) {
        target[place * width + slot] = source[place];
      }
    }
  }

  void trace(const Call& call, std::size_t filter, const Step<Real>& last, int threads) {
    constexpr std::size_t paths_worth_a_thread = 64;
    const std::size_t count = call.observations.size();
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

  std::size_t filters_;
  std::size_t model_bytes_;
  Layout layout_;
  int threads_;
  TileKernels<Real> kernels_;
  MoveTile<Real>* move_;
  HostClouds<Real> clouds_;
  std::vector<std::uint32_t> ancestors_;
  std::vector<Real> past_states_;
};

template <class Real>
BasicFilter<Real>::BasicFilter(const ModelCode<Real>& code, std::span<const std::byte> models,
                               const Settings& settings, const CpuOptions& options, Loops loops)
    : batch_(std::make_unique<Batch>(code, models, settings, options, loops)) {}

template <class Real>
BasicFilter<Real>::BasicFilter(BasicFilter&&) noexcept = default;
template <class Real>
BasicFilter<Real>& BasicFilter<Real>::operator=(BasicFilter&&) noexcept = default;
template <class Real>
BasicFilter<Real>::~BasicFilter() = default;

template <class Real>
void BasicFilter<Real>::advance(std::span<const Real> observations, const Outputs<Real>& outputs,
                                const Recording& recording) {
  batch_->advance(observations, outputs, recording);
}

template <class Real>
void BasicFilter<Real>::restart(RandomStream stream) {
  batch_->stream = stream;
  batch_->steps = 0;
}

template <class Real>
Checkpoint<Real> BasicFilter<Real>::state() const {
  return batch_->clouds().checkpoint(batch_->steps, batch_->stream);
}

template <class Real>
void BasicFilter<Real>::set_state(const Checkpoint<Real>& checkpoint) {
  batch_->clouds().restore(checkpoint);
  batch_->stream = checkpoint.stream;
  batch_->steps = checkpoint.steps;
}

template <class Real>
void BasicFilter<Real>::set_model_bytes(std::span<const std::byte> models) {
  check_model_bytes(models.size(), batch_->models.size());
  batch_->models.assign(models.begin(), models.end());
}

template class BasicFilter<float>;
template class BasicFilter<double>;

}  // namespace twinbench::particle_filter
