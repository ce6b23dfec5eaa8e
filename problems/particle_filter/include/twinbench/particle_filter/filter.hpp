// Bootstrap particle filters on the CPU: Gordon, Salmond and Smith (1993), with the systematic
// resampling of Kitagawa (1996).
#pragma once

#include <twinbench/particle_filter/detail/engine.hpp>
#include <twinbench/particle_filter/model.hpp>

#include <span>

namespace twinbench::particle_filter {

/// One filter for each of `models`; `BasicFilter` has its other members. Build your own model's
/// kernels with twinbench_add_model.
template <class Model>
class Filter : public BasicFilter<typename Model::Real> {
 public:
  Filter(std::span<const Model> models, const Settings& settings, const CpuOptions& options = {})
      : BasicFilter<typename Model::Real>(detail::host_engine<typename Model::Real>(
            detail::cpu_kernels<detail::KernelsOf<Model>, Model>(options.instruction_set),
            detail::bytes_of(models), settings, options, detail::Loops::vector)) {}

  Filter(const Model& model, const Settings& settings, const CpuOptions& options = {})
      : Filter(std::span(&model, 1), settings, options) {}

  /// Gives the same number of filters other parameters, from the next observation on.
  void set_models(std::span<const Model> models) {
    this->engine().set_models(std::as_bytes(models));
  }
};

}  // namespace twinbench::particle_filter
