#include <twinbench/particle_filter/device_filter.hpp>

#include "device_recorder.hpp"
#include "host_clouds.hpp"
#include "sizes.hpp"

namespace twinbench::particle_filter {

using namespace detail;

namespace {

constexpr std::size_t warp_size = 32;

template <class Real>
struct Geometry {
  void (*kernel)(Launch<Real>);
  bool cooperative;
  std::size_t blocks;
  int block_size;
  std::size_t shared_bytes;
};

template <class Real>
Geometry<Real> choose_geometry(const DeviceCode<Real>& code, const Layout& layout,
                               std::size_t filters, int block_size) {
  if (block_size % warp_size != 0) {
    throw std::invalid_argument("block_size " + std::to_string(block_size) +
                                " cannot work: a warp takes a tile, so it is a multiple of 32");
  }
  const auto processors =
      static_cast<std::size_t>(device_attribute(cudaDevAttrMultiProcessorCount));
  const auto shared =
      static_cast<std::size_t>(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  // One processor finishes this much sooner than a grid could wait for itself.
  constexpr std::size_t little_work = 32;
  const bool within_block =
      layout.log_weights <= shared && layout.groups == 1 &&
      (2 * filters >= processors || std::size_t{layout.tiles} * layout.variables <= little_work);
  Geometry<Real> geometry{within_block ? code.within_block : code.across_grid, !within_block,
                          filters, block_size, layout.log_weights};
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

}  // namespace

template <class Real>
class BasicDeviceFilter<Real>::Batch {
 public:
  Batch(const DeviceCode<Real>& code, std::span<const std::byte> models, const Settings& settings,
        const CudaOptions& options)
      : filters_(models.size() / code.model_bytes),
        layout_(lay_out(settings, filters_, code.variables, sizeof(Real))),
        geometry_(choose_geometry(code, layout_, filters_, options.block_size)),
        queue_(options.stream),
        models_(models),
        clouds_(filters_ * layout_.bytes),
        recorder_(queue_),
        stream_(settings.stream) {
    check_cuda(cudaMemsetAsync(clouds_.data(), 0, clouds_.size(), queue_), "clearing a filter");
  }

  void advance(std::span<const Real> observations, const Outputs<Real>& outputs,
               const Recording& recording) {
    const Selection selection =
        check_call(layout_, filters_, steps_, observations.size(), outputs, recording);
    Launch<Real> job{.layout = layout_,
                     .clouds = clouds_.data(),
                     .models = models_.data(),
                     .observations = observations.data(),
                     .stream = stream_,
                     .filters = static_cast<std::uint32_t>(filters_),
                     .earlier = steps_,
                     .count = static_cast<std::uint32_t>(observations.size()),
                     .begin = 0,
                     .end = 0,
                     .log_likelihood = at(outputs.log_likelihood),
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
      recorded += filters_ * layout_.particles;
    }
    run_until(job, job.count);
    if (!outputs.trajectories.empty()) {
      recorder_.trace(job, recording.trajectories, outputs.trajectories.data());
    }
    recorder_.finish_snapshots();
    steps_ += job.count;
  }

  void restart(RandomStream stream, std::uint32_t steps = 0) {
    stream_ = stream;
    steps_ = steps;
  }

  [[nodiscard]] Checkpoint<Real> state() const {
    const HostClouds<Real> copy(layout_, filters_);
    transfer(copy.bytes().data(), clouds_.data(), clouds_.size());
    wait();
    return copy.checkpoint(steps_, stream_);
  }

  void set_state(const Checkpoint<Real>& checkpoint) {
    HostClouds<Real> copy(layout_, filters_);
    copy.restore(checkpoint);
    transfer(clouds_.data(), copy.bytes().data(), clouds_.size());
    wait();
    restart(checkpoint.stream, checkpoint.steps);
  }

  void set_models(std::span<const std::byte> models) {
    check_model_bytes(models.size(), models_.size());
    // From pageable memory, CUDA has read the bytes by the time that it returns.
    const std::vector<std::byte> pageable(models.begin(), models.end());
    transfer(models_.data(), pageable.data(), pageable.size());
  }

  [[nodiscard]] int block_size() const { return geometry_.block_size; }

 private:
  void run_until(Launch<Real>& job, std::size_t end) const {
    job.begin = job.end;
    job.end = static_cast<std::uint32_t>(end);
    if (job.begin == job.end) {
      return;
    }
    void* arguments[] = {&job};
    const auto* kernel = reinterpret_cast<const void*>(geometry_.kernel);
    const dim3 grid(geometry_.blocks);
    const dim3 block(geometry_.block_size);
    check_cuda(geometry_.cooperative ? cudaLaunchCooperativeKernel(kernel, grid, block, arguments,
                                                                   geometry_.shared_bytes, queue_)
                                     : cudaLaunchKernel(kernel, grid, block, arguments,
                                                        geometry_.shared_bytes, queue_),
               "launching the filter");
  }

  void transfer(void* target, const void* source, std::size_t bytes) const {
    check_cuda(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, queue_),
               "copying a filter");
  }

  void wait() const { check_cuda(cudaStreamSynchronize(queue_), "waiting for the filter"); }

  std::size_t filters_;
  Layout layout_;
  Geometry<Real> geometry_;
  cudaStream_t queue_;
  DeviceArray<std::byte> models_;
  DeviceArray<std::byte> clouds_;
  DeviceRecorder<Real> recorder_;
  RandomStream stream_;
  std::uint32_t steps_ = 0;
};

template <class Real>
BasicDeviceFilter<Real>::BasicDeviceFilter(const DeviceCode<Real>& code,
                                           std::span<const std::byte> models,
                                           const Settings& settings, const CudaOptions& options)
    : batch_(std::make_unique<Batch>(code, models, settings, options)) {}

template <class Real>
BasicDeviceFilter<Real>::BasicDeviceFilter(BasicDeviceFilter&&) noexcept = default;
template <class Real>
BasicDeviceFilter<Real>& BasicDeviceFilter<Real>::operator=(BasicDeviceFilter&&) noexcept = default;
template <class Real>
BasicDeviceFilter<Real>::~BasicDeviceFilter() = default;

template <class Real>
void BasicDeviceFilter<Real>::advance(std::span<const Real> observations,
                                      const Outputs<Real>& outputs, const Recording& recording) {
  batch_->advance(observations, outputs, recording);
}

template <class Real>
void BasicDeviceFilter<Real>::restart(RandomStream stream) {
  batch_->restart(stream);
}

template <class Real>
Checkpoint<Real> BasicDeviceFilter<Real>::state() const {
  return batch_->state();
}

template <class Real>
void BasicDeviceFilter<Real>::set_state(const Checkpoint<Real>& checkpoint) {
  batch_->set_state(checkpoint);
}

template <class Real>
int BasicDeviceFilter<Real>::block_size() const {
  return batch_->block_size();
}

template <class Real>
void BasicDeviceFilter<Real>::set_model_bytes(std::span<const std::byte> models) {
  batch_->set_models(models);
}

template class BasicDeviceFilter<float>;
template class BasicDeviceFilter<double>;

}  // namespace twinbench::particle_filter
