// A model's kernels for one instruction set. Only twinbench_add_model's sources include this.
#pragma once

#include <twinbench/common/detail/compile_model.hpp>
#include <twinbench/particle_filter/detail/kernels.hpp>

#include <new>

namespace twinbench::particle_filter::detail {
namespace {

/// The particles from `place` of a tile, which go back to the cloud when this does.
template <class Model, class Lanes, class Real = typename Model::Real>
class Particles {
 public:
  TWINBENCH_INLINE Particles(Real* first, std::size_t stride) : first_(first), stride_(stride) {
    TWINBENCH_UNROLL
    for (unsigned variable = 0; variable < variables_of<Model>; ++variable) {
      state[variable] = simd::load<Lanes>(first_ + variable * stride_);
    }
  }

  Particles(const Particles&) = delete;
  Particles& operator=(const Particles&) = delete;

  TWINBENCH_INLINE ~Particles() {
    TWINBENCH_UNROLL
    for (unsigned variable = 0; variable < variables_of<Model>; ++variable) {
      simd::store(first_ + variable * stride_, state[variable]);
    }
  }

  StateOf<Model, Lanes> state;

 private:
  Real* first_;
  std::size_t stride_;
};

template <class Lanes, class Real>
TWINBENCH_INLINE void add_weights(Tile<Real>& tile, std::uint32_t place, Lanes added) {
  simd::store(tile.log_weights + place, simd::load<Lanes>(tile.log_weights + place) + added);
}

template <class Model, class Real>
void share_step(const void* model, const Step<Real>& step, void* shared) {
  static_assert(alignof(SharedOf<Model>) <= alignof(std::max_align_t));
  for (std::uint32_t substep = 0; substep < moves_in<Model>(step); ++substep) {
    new (static_cast<SharedOf<Model>*>(shared) + substep)
        SharedOf<Model>(shared_at(*static_cast<const Model*>(model), step, substep));
  }
}

template <class Model, class Real>
void move_plainly(const void* erased, const Cloud<Real>& cloud, const Step<Real>& step,
                  const void* shared, Tile<Real>& tile) {
  const Model& model = *static_cast<const Model*>(erased);
  for (std::uint32_t place = 0; place < tile.count; ++place) {
    Particles<Model, Real> particle(cloud.states(step.number, 0) + tile.first + place,
                                    cloud.layout.padded);
    Random<Real> random(step.stream, step.number, tile.first + place);
    begin_step(model, particle.state, step, random);
    for (std::uint32_t substep = 0; substep < moves_in<Model>(step); ++substep) {
      model.move(particle.state, static_cast<const SharedOf<Model>*>(shared)[substep], random);
    }
    add_weights(tile, place, end_step(model, particle.state, step, random));
  }
}

/// Each substep passes over the whole tile. One vector's substeps depend on one another, so taking
/// them in a row would leave the core waiting.
template <class Model, class Lanes, class Real>
TWINBENCH_INLINE void move_by_substeps(const Model& model, Real* states, std::size_t stride,
                                       const Step<Real>& step, const SharedOf<Model>* shared,
                                       Random<Lanes>* randoms, Tile<Real>& tile) {
  constexpr std::uint32_t lanes = sizeof(Lanes) / sizeof(Real);
  const std::uint32_t count = tile.count;
  for (std::uint32_t place = 0; place < count; place += lanes) {
    Particles<Model, Lanes> some(states + place, stride);
    begin_step(model, some.state, step, randoms[place / lanes]);
  }
  for (std::uint32_t substep = 0; substep < step.substeps; ++substep) {
    const SharedOf<Model> common = shared[substep];
    for (std::uint32_t place = 0; place < count; place += lanes) {
      Particles<Model, Lanes> some(states + place, stride);
      model.move(some.state, common, randoms[place / lanes]);
    }
  }
  for (std::uint32_t place = 0; place < count; place += lanes) {
    Particles<Model, Lanes> some(states + place, stride);
    add_weights(tile, place, end_step(model, some.state, step, randoms[place / lanes]));
  }
}

/// `Lanes` is a scalar for a model that is not written over vectors.
template <class Model, class Lanes, class Real>
void move_in_lanes(const void* erased, const Cloud<Real>& cloud, const Step<Real>& given,
                   const void* shared, Tile<Real>& tile) {
  using Word = typename Random<Lanes>::Word;
  constexpr std::uint32_t lanes = sizeof(Word) / 4;
  constexpr unsigned per_draw = words_per_draw<Real>;
  // Copies, which the compiler knows that no store can change.
  const Model model = *static_cast<const Model*>(erased);
  const Step<Real> step = given;

  Real* const states = cloud.states(step.number, 0) + tile.first;
  const std::size_t stride = cloud.layout.padded;
  alignas(Random<Lanes>)
      std::byte room[Timed<Model> ? tile_size / lanes * sizeof(Random<Lanes>) : 1];
  auto* const randoms = reinterpret_cast<Random<Lanes>*>(room);

  alignas(64) std::uint32_t words[tile_size * per_draw];
  for (std::size_t word = 0; word < std::size_t{tile.count} * per_draw; word += simd::batch) {
    simd::store(
        words + word,
        simd::random_words(step.stream, first_word_index<Real>(step.number, tile.first) + word));
  }
  for (std::uint32_t place = 0; place < tile.count; place += lanes) {
    const std::uint32_t* own = words + std::size_t{place} * per_draw;
    Word particle = Word{} + (tile.first + place);
    Word first = simd::load<Word>(own);
    Word second{};
    if constexpr (lanes > 1) {
      TWINBENCH_UNROLL
      for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        particle[lane] += lane;
      }
    }
    if constexpr (per_draw == 2 && lanes > 1) {
      first = convert<Word>(simd::even_lanes(simd::load<simd::Words>(own)));
      second = convert<Word>(simd::odd_lanes(simd::load<simd::Words>(own)));
    } else if constexpr (per_draw == 2) {
      second = own[1];
    }
    Random<Lanes> random(step.stream, step.number, particle, first, second);
    if constexpr (Timed<Model>) {
      new (randoms + place / lanes) Random<Lanes>(random);
    } else {
      Particles<Model, Lanes> some(states + place, stride);
      add_weights(tile, place, propagate(model, some.state, step, random));
    }
  }
  if constexpr (Timed<Model>) {
    move_by_substeps(model, states, stride, step, static_cast<const SharedOf<Model>*>(shared),
                     randoms, tile);
  }
}

template <class Model, class Real>
void observe_tile(const void* model, const Cloud<Real>& cloud, const Step<Real>& step,
                  const Tile<Real>& tile, Real* target) {
  for (std::uint32_t place = 0; place < tile.count; ++place) {
    observe_particle(*static_cast<const Model*>(model), cloud, step, tile.first + place, target);
  }
}

template <class Model, class Real = typename Model::Real>
typename Kernels<Real>::Cpu make_kernels() {
  using Lanes = simd::ModelLanes<Real, WrittenOver<Model, simd::VectorOf<Real>>>;
  typename Kernels<Real>::Cpu kernels{move_plainly<Model, Real>, move_in_lanes<Model, Lanes, Real>,
                                      share_step<Model, Real>, sizeof(SharedOf<Model>), nullptr};
  if constexpr (ObservesAnywhere<Model>) {
    kernels.observe = observe_tile<Model, Real>;
  }
  return kernels;
}

}  // namespace
}  // namespace twinbench::particle_filter::detail
