// Takes snapshots and trajectories from the filters on the GPU.
//
//   a filter's states  [variable][particle]  ->  a snapshot  [filter][particle][chosen variable]
//
// For a snapshot, a block transposes one tile at a time. For trajectories, a thread follows one
// path back through the recorded ancestors.
#include <twinbench/particle_filter/detail/trajectories.hpp>

#include "device_recorder.hpp"

namespace twinbench::particle_filter::detail {
namespace {

constexpr unsigned block_size = 256;

unsigned blocks_for(std::size_t items) {
  constexpr std::size_t enough = 1 << 20;
  return static_cast<unsigned>(std::min(divide_up(items, block_size), enough));
}

/// A block takes a tile at a time, and neighbouring threads write neighbouring elements.
template <class Real>
__global__ void select_and_transpose(const __grid_constant__ Launch<Real> job, Real* states,
                                     Real* log_weights) {
  const Layout& layout = job.layout;
  const std::uint32_t step = job.earlier + job.end - 1;
  const std::uint32_t width = job.selection.count;
  for (std::uint32_t item = blockIdx.x; item < job.filters * layout.tiles; item += gridDim.x) {
    const Cloud<Real> cloud = cloud_at<Real>(layout, job.clouds, item / layout.tiles);
    const std::uint32_t first = item % layout.tiles * tile_size;
    const std::uint32_t count = min(tile_size, layout.particles - first);
    const std::size_t row = std::size_t{item / layout.tiles} * layout.particles + first;
    for (std::uint32_t element = threadIdx.x; states != nullptr && element < count * width;
         element += block_size) {
      states[row * width + element] =
          cloud.states(step, job.selection.variables[element % width])[first + element / width];
    }
    if (log_weights != nullptr && threadIdx.x < count) {
      log_weights[row + threadIdx.x] = cloud.log_weights[first + threadIdx.x];
    }
  }
}

template <class Real>
__global__ void trace_paths(const __grid_constant__ Launch<Real> job, std::size_t paths,
                            Real* target) {
  for (std::size_t item = std::size_t{blockIdx.x} * block_size + threadIdx.x;
       item < job.filters * paths; item += std::size_t{gridDim.x} * block_size) {
    const std::size_t filter = item / paths;
    trace_path(cloud_at<Real>(job.layout, job.clouds, filter),
               {stream_of(job.stream, filter), job.earlier + job.count - 1, 0},
               history_at(job.history, job.layout, job.selection, filter * job.count),
               job.selection, job.count, item % paths, paths,
               target + item * job.count * job.selection.count);
  }
}

template <class Element>
Element* reserve(std::optional<DeviceArray<Element>>& array, std::size_t size) {
  // Freeing waits for the device, so no kernel or copy is still using the old array.
  return array && array->size() >= size ? array->data() : array.emplace(size).data();
}

bool is_on_host(const void* pointer) {
  if (pointer == nullptr) {
    return false;
  }
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, pointer), "finding where a snapshot goes");
  return attributes.type == cudaMemoryTypeHost || attributes.type == cudaMemoryTypeUnregistered;
}

}  // namespace

template <class Real>
History<Real> DeviceRecorder<Real>::reserve_history(const Launch<Real>& job) {
  const std::size_t size = std::size_t{job.filters} * job.count * job.layout.padded;
  return {reserve(past_states_, size * job.selection.count), reserve(ancestors_, size)};
}

template <class Real>
void DeviceRecorder<Real>::snapshot(const Launch<Real>& job, Real* states, Real* log_weights) {
  const auto select = [&](Real* state_target, Real* weight_target) {
    select_and_transpose<<<blocks_for(std::size_t{job.filters} * job.layout.padded), block_size, 0,
                           stream_>>>(job, state_target, weight_target);
    check_cuda(cudaGetLastError(), "taking a snapshot");
  };
  if (!is_on_host(states) && !is_on_host(log_weights)) {
    select(states, log_weights);
    return;
  }
  Staging& staging = staging_ ? *staging_ : staging_.emplace(Staging{});
  Buffer& buffer = staging.buffers.at(staging.used++ % 2);
  const std::size_t particles = std::size_t{job.filters} * job.layout.particles;
  Real* staged_weights = reserve(buffer.memory, particles * (job.selection.count + 1));
  Real* staged_states = staged_weights + particles;
  buffer.emptied.hold(stream_);
  select(states != nullptr ? staged_states : nullptr,
         log_weights != nullptr ? staged_weights : nullptr);
  buffer.filled.record(stream_);
  buffer.filled.hold(staging.copies.get());
  const auto copy = [&](Real* target, const Real* source, std::size_t size) {
    if (target != nullptr) {
      check_cuda(cudaMemcpyAsync(target, source, size * sizeof(Real), cudaMemcpyDefault,
                                 staging.copies.get()),
                 "copying a snapshot");
    }
  };
  copy(states, staged_states, particles * job.selection.count);
  copy(log_weights, staged_weights, particles);
  buffer.emptied.record(staging.copies.get());
}

template <class Real>
void DeviceRecorder<Real>::finish_snapshots() {
  if (staging_) {
    for (const Buffer& buffer : staging_->buffers) {
      buffer.emptied.hold(stream_);
    }
  }
}

template <class Real>
void DeviceRecorder<Real>::trace(const Launch<Real>& job, std::size_t paths, Real* target) const {
  trace_paths<<<blocks_for(job.filters * paths), block_size, 0, stream_>>>(job, paths, target);
  check_cuda(cudaGetLastError(), "tracing trajectories");
}

template class DeviceRecorder<float>;
template class DeviceRecorder<double>;

}  // namespace twinbench::particle_filter::detail
