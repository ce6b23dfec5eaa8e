// A model's kernels for one instruction set. Only twinbench_add_model's sources include this.
#pragma once

#include <twinbench/common/detail/compile_model.hpp>
#include <twinbench/particle_filter/detail/kernels.hpp>

namespace twinbench::particle_filter::detail {
namespace {

template <class Model, class Lanes, class Real>
TWINBENCH_INLINE void move_lanes(const Model& model, const Cloud<Real>& cloud,
                                 const Step<Real>& step, Tile<Real>& tile, std::uint32_t place,
                                 Random<Lanes> random) {
  StateOf<Model, Lanes> state;
  for (unsigned variable = 0; variable < variables_of<Model>; ++variable) {
    state[variable] = simd::load<Lanes>(cloud.states(step.number, variable) + tile.first + place);
  }
  const Lanes added = propagate(model, state, step.number, step.observation, random);
  simd::store(tile.log_weights + place, simd::load<Lanes>(tile.log_weights + place) + added);
  for (unsigned variable = 0; variable < variables_of<Model>; ++variable) {
    simd::store(cloud.states(step.number, variable) + tile.first + place, state[variable]);
  }
}

template <class Model, class Real>
void move_plainly(const void* model, const Cloud<Real>& cloud, const Step<Real>& step,
                  Tile<Real>& tile) {
  for (std::uint32_t place = 0; place < tile.count; ++place) {
    move_lanes(*static_cast<const Model*>(model), cloud, step, tile, place,
               Random<Real>(step.stream, step.number, tile.first + place));
  }
}

/// `Lanes` is a scalar for a model that is not written over vectors.
template <class Model, class Lanes, class Real>
void move_in_lanes(const void* erased, const Cloud<Real>& cloud, const Step<Real>& given,
                   Tile<Real>& tile) {
  using Word = typename Random<Lanes>::Word;
  constexpr std::uint32_t lanes = sizeof(Word) / 4;
  constexpr unsigned per_draw = words_per_draw<Real>;
  // Copies, which the compiler knows that no store can change.
  const Model model = *static_cast<const Model*>(erased);
  const Step<Real> step = given;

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
    move_lanes(model, cloud, step, tile, place,
               Random<Lanes>(step.stream, step.number, particle, first, second));
  }
}

template <class Model, class Real = typename Model::Real>
typename Kernels<Real>::Cpu make_kernels() {
  using Lanes = simd::ModelLanes<Real, WrittenOver<Model, simd::VectorOf<Real>>>;
  return {move_plainly<Model, Real>, move_in_lanes<Model, Lanes, Real>};
}

}  // namespace
}  // namespace twinbench::particle_filter::detail
