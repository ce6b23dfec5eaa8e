// A batch of filters on the GPU: its memory, and the choice of kernel.
#include <twinbench/common/cuda.hpp>
#include <twinbench/particle_filter/detail/engine.hpp>

#include <utility>

#include "device_recorder.hpp"
#include "host_clouds.hpp"
#include "sizes.hpp"

namespace twinbench::particle_filter::detail {
namespace {

using twinbench::detail::KernelLaunch;

constexpr std::size_t warp_size = 32;

template <class Kernels>
KernelLaunch choose_geometry(const Kernels& code, const Layout& layout, std::size_t filters,
                             int block_size) {
  if (block_size % warp_size != 0) {
    throw std::invalid_argument("block_size " + std::to_string(block_size) +
                                " cannot work: a warp takes a tile, so it is a multiple of 32");
  }
  if (code.by_particle != nullptr) {
    constexpr int largest_block = 1024;
    if (block_size < 0 || block_size > largest_block) {
      throw std::invalid_argument("block_size " + std::to_string(block_size) +
                                  " cannot work: the kernel takes 32 to 1024 threads");
    }
    // A tile has no work for more threads than it has particles.
    return {code.by_particle, filters * layout.tiles,
            block_size == 0 ? int{tile_size} : std::min<int>(block_size, tile_size)};
  }
  const auto processors =
      static_cast<std::size_t>(device_attribute(cudaDevAttrMultiProcessorCount));
  // Spread out, each block that a processor holds costs as much as this many tiles of one block.
  constexpr std::uint32_t tiles_per_block = 6;
  const std::size_t spread = filters * (layout.tiles + 1);
  if ((block_size == 0 || block_size == tile_size) && layout.groups == 1 &&
      spread <= processors * divide_up(layout.tiles, tiles_per_block) &&
      std::cmp_less_equal(spread, resident_blocks(code.spread_out, tile_size))) {
    return {code.spread_out, spread, tile_size, 0, true};
  }
  const auto shared =
      static_cast<std::size_t>(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  // One processor finishes this much sooner than a grid could wait for itself.
  constexpr std::size_t little_work = 32;
  const bool within_block = layout.log_weights <= shared && layout.groups == 1 &&
                            (2 * filters >= processors || layout.tiles <= little_work);
  KernelLaunch geometry{within_block ? code.within_block : code.across_grid, filters, block_size,
                        layout.log_weights, !within_block};
  constexpr std::size_t staging = std::size_t{staged_tiles} * tile_size * sizeof(std::uint32_t);
  std::size_t most_warps = kernel_attributes(geometry.kernel).maxThreadsPerBlock / warp_size;
  most_warps = within_block ? most_warps : std::min(most_warps, shared / staging);
  if (block_size < 0 || block_size / warp_size > most_warps) {
    throw std::invalid_argument("block_size " + std::to_string(block_size) +
                                " cannot work: on this GPU the kernel takes 32 to " +
                                std::to_string(most_warps * warp_size) + " threads");
  }
  if (block_size == 0) {
    const std::size_t tiles =
        within_block ? layout.tiles : divide_up(filters * layout.tiles, processors);
    geometry.block_size =
        static_cast<int>(divide_up(tiles, divide_up(tiles, most_warps)) * warp_size);
  }
  if (!within_block) {
    geometry.shared_bytes = geometry.block_size / warp_size * staging;
  }
  const std::size_t resident =
      resident_blocks(geometry.kernel, geometry.block_size, geometry.shared_bytes);
  if (!within_block) {
    geometry.blocks =
        std::min(resident, divide_up(filters * layout.tiles * warp_size, geometry.block_size));
  }
  return geometry;
}

template <class Element>
Element* at(std::span<Element> output, std::size_t index = 0) {
  return output.empty() ? nullptr : output.data() + index;
}

template <class Real>
class DeviceEngine final : public Engine<Real> {
 public:
  DeviceEngine(const typename Kernels<Real>::Cuda& code, const ModelBytes& models,
               const Settings& settings, const CudaOptions& options)
      : code_(code),
        form_(models.form),
        filters_(models.count),
        layout_(lay_out(settings, filters_, models.variables, sizeof(Real))),
        geometry_(choose_geometry(code, layout_, filters_, options.block_size)),
        queue_(options.stream),
        models_(models.bytes),
        clouds_(filters_ * layout_.bytes),
        recorder_(queue_),
        stream_(settings.stream) {
    check_cuda(cudaMemsetAsync(clouds_.data(), 0, clouds_.size(), queue_), "clearing a filter");
  }

  void advance(std::span<const Real> observations, const Outputs<Real>& outputs,
               const Recording& recording, const Schedule& schedule) override {
    const std::size_t count = count_steps(form_, observations.size(), schedule);
    const Selection selection = check_call(layout_, filters_, steps_, count, outputs, recording);
    check_simulated(outputs.simulated.size(), recording.times.size() * filters_ * layout_.particles,
                    form_, code_.observe != nullptr);
    Launch<Real> job{
        .layout = layout_,
        .clouds = clouds_.data(),
        .models = models_.data(),
        .series = {observations.data(), schedule.instants.data(), schedule.firsts.data(), form_},
        .stream = stream_,
        .filters = static_cast<std::uint32_t>(filters_),
        .earlier = steps_,
        .count = static_cast<std::uint32_t>(count),
        .begin = 0,
        .end = 0,
        .log_likelihood = at(outputs.log_likelihood),
        .running_log_likelihood = at(outputs.running_log_likelihood),
        .means = at(outputs.means),
        .effective_sizes = at(outputs.effective_sizes),
        .history = {},
        .selection = selection};
    if (!outputs.trajectories.empty()) {
      job.history = recorder_.reserve_history(job);
    }
    std::size_t recorded = 0;
    for (const std::size_t time : recording.times) {
      run_until(job, time + 1);
      recorder_.snapshot(job, at(outputs.states, recorded * selection.count),
                         at(outputs.log_weights, recorded));
      if (Real* target = at(outputs.simulated, recorded * form_.observations)) {
        KernelLaunch{code_.observe, filters_ * layout_.tiles, tile_size}.queue(
            queue_,
            // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion)
            {&job, &target});
      }
      recorded += filters_ * layout_.particles;
    }
    run_until(job, job.count);
    if (!outputs.trajectories.empty()) {
      recorder_.trace(job, recording.trajectories, outputs.trajectories.data());
    }
    recorder_.finish_snapshots();
    steps_ += job.count;
  }

  void restart(RandomStream stream) override {
    stream_ = stream;
    steps_ = 0;
  }

  [[nodiscard]] Checkpoint<Real> state() const override {
    const HostClouds<Real> copy(layout_, filters_);
    transfer(copy.bytes().data(), clouds_.data(), clouds_.size());
    wait();
    return copy.checkpoint(steps_, stream_);
  }

  void set_state(const Checkpoint<Real>& checkpoint) override {
    HostClouds<Real> copy(layout_, filters_);
    copy.restore(checkpoint);
    transfer(clouds_.data(), copy.bytes().data(), clouds_.size());
    wait();
    stream_ = checkpoint.stream;
    steps_ = checkpoint.steps;
  }

  void set_models(std::span<const std::byte> models) override {
    check_model_bytes(models.size(), models_.size());
    // From pageable memory, CUDA has read the bytes by the time that it returns.
    const std::vector<std::byte> pageable(models.begin(), models.end());
    transfer(models_.data(), pageable.data(), pageable.size());
  }

  [[nodiscard]] int block_size() const override { return geometry_.block_size; }

 private:
  void run_until(Launch<Real>& job, std::size_t end) const {
    while (job.end < end) {
      job.begin = job.end;
      job.end = code_.by_particle != nullptr ? job.begin + 1 : static_cast<std::uint32_t>(end);
      geometry_.queue(queue_, {&job});
      if (code_.by_particle != nullptr && layout_.groups > 1) {
        for (const bool is_second_pass : {false, true}) {
          KernelLaunch{code_.sum_groups, filters_ * layout_.groups, warp_size}.queue(
              queue_, {&job, &is_second_pass});
        }
      }
    }
  }

  void transfer(void* target, const void* source, std::size_t bytes) const {
    check_cuda(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, queue_),
               "copying a filter");
  }

  void wait() const { check_cuda(cudaStreamSynchronize(queue_), "waiting for the filter"); }

  typename Kernels<Real>::Cuda code_;
  Form form_;
  std::size_t filters_;
  Layout layout_;
  KernelLaunch geometry_;
  cudaStream_t queue_;
  DeviceArray<std::byte> models_;
  DeviceArray<std::byte> clouds_;
  DeviceRecorder<Real> recorder_;
  RandomStream stream_;
  std::uint32_t steps_ = 0;
};

}  // namespace

template <class Real>
std::unique_ptr<Engine<Real>> device_engine(const typename Kernels<Real>::Cuda& kernels,
                                            const ModelBytes& models, const Settings& settings,
                                            const CudaOptions& options) {
  return std::make_unique<DeviceEngine<Real>>(kernels, models, settings, options);
}

template std::unique_ptr<Engine<float>> device_engine<float>(const Kernels<float>::Cuda&,
                                                             const ModelBytes&, const Settings&,
                                                             const CudaOptions&);
template std::unique_ptr<Engine<double>> device_engine<double>(const Kernels<double>::Cuda&,
                                                               const ModelBytes&, const Settings&,
                                                               const CudaOptions&);

}  // namespace twinbench::particle_filter::detail
