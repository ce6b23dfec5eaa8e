// The filters of <twinbench/particle_filter/filter.hpp> on the GPU, with the same bits. For C++ and
// CUDA sources alike.
#pragma once

#include <twinbench/common/cuda.hpp>
#include <twinbench/particle_filter/detail/engine.hpp>
#include <twinbench/particle_filter/model.hpp>

#include <span>

namespace twinbench::particle_filter {

/// A `DeviceFilter` of any model. It also throws `CudaError`.
///
/// `advance` queues the work on the stream, and does not wait for it. Every span is in memory that
/// the GPU can reach. `outputs.states` and `outputs.log_weights` may also be in the host's: if that
/// is pinned, a snapshot is copied while the filter goes on.
template <class Real>
class BasicDeviceFilter : public BasicFilter<Real>, public DeviceWork {
 protected:
  BasicDeviceFilter(const typename detail::Kernels<Real>::Cuda& kernels,
                    const detail::ModelBytes& models, const Settings& settings,
                    const CudaOptions& options)
      : BasicFilter<Real>(kernels.make_engine(kernels, models, settings, options)),
        DeviceWork(options, this->engine().block_size()) {}
};

/// One filter for each of `models`, which are on the host. A block size is a multiple of 32.
template <class Model>
class DeviceFilter : public BasicDeviceFilter<typename Model::Real> {
 public:
  DeviceFilter(std::span<const Model> models, const Settings& settings,
               const CudaOptions& options = {})
      : BasicDeviceFilter<typename Model::Real>(
            detail::cuda_kernels<detail::KernelsOf<Model>, Model>(), detail::bytes_of(models),
            settings, options) {}

  DeviceFilter(const Model& model, const Settings& settings, const CudaOptions& options = {})
      : DeviceFilter(std::span(&model, 1), settings, options) {}

  /// Gives the same number of filters other parameters, from the next observation on.
  void set_models(std::span<const Model> models) {
    this->engine().set_models(std::as_bytes(models));
  }
};

}  // namespace twinbench::particle_filter
