// The kernels that twinbench_add_model compiles for each model.
#pragma once

#include <twinbench/common/cuda_options.hpp>
#include <twinbench/common/detail/compiled_model.hpp>
#include <twinbench/particle_filter/detail/launch.hpp>
#include <twinbench/particle_filter/detail/stepping.hpp>
#include <twinbench/particle_filter/settings.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace twinbench::particle_filter::detail {

enum class Loops : std::uint8_t { vector, plain };

/// A tile on its way through a step.
template <class Real>
struct Tile {
  alignas(64) Real log_weights[tile_size];
  alignas(64) std::uint32_t ancestors[tile_size + 16];  ///< with room for a vector more
  std::uint32_t number;
  std::uint32_t first;  ///< particle
  std::uint32_t count;  ///< of particles that are not padding
};

/// Moves a tile's states where they lie, and adds to its log-weights. `shared` is what `share`
/// gave.
template <class Real>
using MoveTile = void(const void* model, const Cloud<Real>&, const Step<Real>&, const void* shared,
                      Tile<Real>&);

template <class Real>
class Engine;

/// A batch's models as bytes, with what the engines need to know of their type.
struct ModelBytes {
  std::span<const std::byte> bytes;
  std::size_t count;
  std::size_t variables;
  Form form{};
};

template <class Model>
constexpr Form form_of() {
  static_assert(Timed<Model> || !HasCovariates<Model>,
                "a model with covariates has a move that takes an Instant");
  return {observations_of<Model>, covariates_of<Model>, Timed<Model>};
}

template <class Model>
ModelBytes bytes_of(std::span<const Model> models) {
  static_assert(alignof(Model) <= alignof(std::max_align_t), "a model must not be over-aligned");
  static_assert(WrittenOver<Model, typename Model::Real>,
                "a model needs initialise, move and log_weight, as model.hpp shows them");
  return {std::as_bytes(models), models.size(), variables_of<Model>, form_of<Model>()};
}

template <class Real>
struct Kernels {
  struct Cpu {
    MoveTile<Real>* plain;
    MoveTile<Real>* vector;
    /// Writes what each substep of a step shares, in `shared_bytes` each.
    void (*share)(const void* model, const Step<Real>&, void* shared);
    std::size_t shared_bytes;
    /// Null if the model cannot. `target` is that of the filter's first particle.
    void (*observe)(const void* model, const Cloud<Real>&, const Step<Real>&, const Tile<Real>&,
                    Real* target);
  };

  /// The engine is reached through this table, so that a program which is built without CUDA does
  /// not link it.
  struct Cuda {
    // A model with one plain variable has the first three, and any other the next two.
    const void* across_grid;   ///< a cooperative grid shares the tiles of all filters
    const void* within_block;  ///< a block keeps one filter in its shared memory
    const void* spread_out;    ///< a block for each tile of a few small filters
    const void* by_particle;   ///< one step, with a thread for each particle
    const void* sum_groups;    ///< ends that step for filters of several groups
    const void* observe;       ///< null if the model cannot
    std::unique_ptr<Engine<Real>> (*make_engine)(const Cuda&, const ModelBytes&, const Settings&,
                                                 const CudaOptions&);
  };
};

template <class Model>
using KernelsOf = Kernels<typename Model::Real>;

using twinbench::detail::cpu_kernels;
using twinbench::detail::cuda_kernels;

}  // namespace twinbench::particle_filter::detail
