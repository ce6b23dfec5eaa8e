// What the filters of both devices have in common.
#pragma once

#include <twinbench/common/cpu.hpp>
#include <twinbench/particle_filter/detail/kernels.hpp>
#include <twinbench/particle_filter/settings.hpp>

#include <memory>
#include <span>
#include <utility>

namespace twinbench::particle_filter {
namespace detail {

/// A batch of filters on one device, with the type of their models erased.
template <class Real>
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void advance(std::span<const Real> observations, const Outputs<Real>& outputs,
                       const Recording& recording, const Schedule& schedule) = 0;
  virtual void restart(RandomStream stream) = 0;
  [[nodiscard]] virtual Checkpoint<Real> state() const = 0;
  virtual void set_state(const Checkpoint<Real>& checkpoint) = 0;
  virtual void set_models(std::span<const std::byte> models) = 0;
  [[nodiscard]] virtual int block_size() const { return 0; }
};

template <class Real>
std::unique_ptr<Engine<Real>> host_engine(const typename Kernels<Real>::Cpu& kernels,
                                          const ModelBytes& models, const Settings& settings,
                                          const CpuOptions& options, Loops loops);

template <class Real>
std::unique_ptr<Engine<Real>> device_engine(const typename Kernels<Real>::Cuda& kernels,
                                            const ModelBytes& models, const Settings& settings,
                                            const CudaOptions& options);

}  // namespace detail

/// A `Filter` or a `DeviceFilter`. Every member throws `std::invalid_argument`, with the cause, for
/// sizes or settings that cannot work.
template <class Real>
class BasicFilter {
 public:
  /// Takes every filter through these observations, a row for each step, in which a NaN is
  /// missing. A timed model needs a `schedule`. A series gives the same bits however it is split
  /// between calls.
  void advance(std::span<const Real> observations, const Outputs<Real>& outputs,
               const Recording& recording = {}, const Schedule& schedule = {}) {
    engine_->advance(observations, outputs, recording, schedule);
  }

  /// Goes back to before the first observation, with other random numbers.
  void restart(RandomStream stream) { engine_->restart(stream); }

  /// A copy of the particles, from which a filter on either device can go on. On the GPU, this and
  /// `set_state` wait for the stream.
  [[nodiscard]] Checkpoint<Real> state() const { return engine_->state(); }

  void set_state(const Checkpoint<Real>& checkpoint) { engine_->set_state(checkpoint); }

 protected:
  explicit BasicFilter(std::unique_ptr<detail::Engine<Real>> engine) : engine_(std::move(engine)) {}

  [[nodiscard]] detail::Engine<Real>& engine() const { return *engine_; }

 private:
  std::unique_ptr<detail::Engine<Real>> engine_;
};

}  // namespace twinbench::particle_filter
