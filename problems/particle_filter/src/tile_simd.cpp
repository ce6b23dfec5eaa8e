#include <twinbench/common/simd.hpp>

#include "plain_tile.hpp"
#include "tile_kernels.hpp"

namespace twinbench::particle_filter::detail {
namespace {

using simd::load;
using simd::store;
using simd::width;
using simd::Words;

/// Finds which particles of the tile from `first` cover `count` rising thresholds. It merges the
/// two lists a vector at a time, with no branch to mispredict, and may write a vector too far.
TWINBENCH_INLINE void merge(const std::uint32_t* cumulative, std::uint32_t first,
                            const std::uint32_t* thresholds, std::uint32_t count,
                            std::uint32_t* ancestors) {
  std::uint32_t window = first;
  std::uint32_t before = 0;  // the sum below the window
  for (; cumulative[window + width - 1] <= thresholds[0]; window += width) {
    before = cumulative[window + width - 1];
  }
  Words found{};
  for (std::uint32_t place = 0; place < count;) {
    const auto wanted = load<Words>(thresholds + place);
    const auto sums = load<Words>(cumulative + window);
    Words index{};
    TWINBENCH_UNROLL
    for (std::uint32_t stride = width / 2; stride > 0; stride /= 2) {
      index = simd::look_up(sums, index + (stride - 1)) <= wanted ? index + stride : index;
    }
    found = before <= wanted ? index + window : found;
    store(ancestors + place, found);
    const std::uint32_t top = cumulative[window + width - 1];
    const std::uint32_t highest = thresholds[minimum<std::uint32_t>(place + width, count) - 1];
    const std::uint32_t spent = -static_cast<std::uint32_t>(top <= highest);
    before = maximum(before, top & spent);
    window += width & spent;
    place += width & ~spent;
  }
}

/// `find_particle` for every place, an earlier tile at a time. Padding gets some particle.
template <class Real>
TWINBENCH_INLINE void find_ancestors(const Cloud<Real>& cloud, std::uint32_t step,
                                     Tile<Real>& tile) {
  const Layout layout = cloud.layout;
  const Summary last = cloud.summary();
  const std::uint64_t* starts = cloud.starts();
  alignas(64) std::uint32_t thresholds[tile_size];
  std::uint32_t source = 0;
  for (std::uint32_t place = 0; place < tile.count;) {
    std::uint64_t point = last.offset + (tile.first + place) * last.spacing;
    const bool adjacent = place > 0 && (source + 2 == layout.tiles || starts[source + 2] > point);
    source = adjacent ? source + 1 : find_tile(starts, source, layout.tiles - 1, point);
    const std::uint64_t end = source + 1 < layout.tiles ? starts[source + 1] : last.total;
    const auto count = static_cast<std::uint32_t>(
        minimum<std::uint64_t>((end - point - 1) / last.spacing + 1, tile.count - place));
    const std::uint32_t shift = cloud.shifts()[source];
    point -= starts[source];
    for (std::uint32_t index = 0; index < round_up(count, width); ++index) {
      thresholds[index] = within_tile(layout, point, shift);
      point += last.spacing;
    }
    merge(cloud.cumulative(step - 1), source * tile_size, thresholds, count,
          tile.ancestors + place);
    place += count;
  }
}

template <class Real>
void inherit(const Cloud<Real>& cloud, std::uint32_t step, Tile<Real>& tile) {
  const Summary last = cloud.summary();
  const bool resampled = step > 0 && last.ancestry == Ancestry::resample;
  const bool kept = step > 0 && last.ancestry == Ancestry::keep;
  const Real* carried = cloud.log_weights + tile.first;
  const Real otherwise = step == 0 || resampled ? 0 : impossible<Real>;
  for (std::uint32_t place = 0, first = tile.first; place < tile_size; ++place) {
    tile.log_weights[place] = otherwise;
    tile.ancestors[place] = first + place;
  }
  for (std::uint32_t place = 0; kept && place < tile_size; ++place) {
    tile.log_weights[place] = carried[place] - static_cast<Real>(last.log_shift);
  }
  if (resampled) {
    find_ancestors(cloud, step, tile);
  }
  for (unsigned variable = 0; variable < cloud.layout.variables; ++variable) {
    Real* __restrict target = cloud.states(step, variable) + tile.first;
    const Real* source = cloud.states(step - 1, variable);
    if (step == 0) {
      __builtin_memset(target, 0, tile_size * sizeof(Real));
    } else if constexpr (is_single<Real>) {
      for (std::uint32_t place = 0; place < tile_size; place += width) {
        store(target + place, simd::gather(reinterpret_cast<const std::uint32_t*>(source),
                                           load<Words>(tile.ancestors + place)));
      }
    } else {
      TWINBENCH_UNROLL
      for (std::uint32_t place = 0; place < tile_size; ++place) {
        target[place] = source[tile.ancestors[place]];
      }
    }
  }
}

template <class Real>
void weigh(const Cloud<Real>& cloud, std::uint32_t step, Tile<Real>& tile) {
  using Lanes = std::conditional_t<is_single<Real>, simd::Floats, simd::Doubles>;
  using Whole = typename LaneWords<Lanes>::Signed;
  constexpr std::uint32_t lanes = sizeof(Lanes) / sizeof(Real);
  for (std::uint32_t place = tile.count; place < tile_size; ++place) {
    tile.log_weights[place] = impossible<Real>;
  }
  alignas(64) Real weights[tile_size];
  Lanes tops = splat<Lanes>(impossible<Real>);
  for (std::uint32_t place = 0; place < tile_size; place += lanes) {
    tops = maximum(load<Lanes>(tile.log_weights + place), tops);
  }
  Real largest = tops[0];
  for (std::uint32_t lane = 1; lane < lanes; ++lane) {
    largest = maximum<Real>(tops[lane], largest);
  }
  const Real exponent = tile_exponent(largest);

  alignas(64) std::uint32_t wholes[tile_size];
  for (std::uint32_t place = 0; place < tile_size; place += lanes) {
    const Lanes weight = quantise(load<Lanes>(tile.log_weights + place), exponent);
    store(weights + place, weight);
    store(wholes + place, convert<Whole>(weight));
  }
  std::uint32_t* __restrict cumulative = cloud.cumulative(step) + tile.first;
  std::uint32_t total = 0;
  TWINBENCH_UNROLL
  for (std::uint32_t place = 0; place < tile_size; ++place) {
    cumulative[place] = total += wholes[place];
  }
  cloud.exponents()[tile.number] = exponent;
  cloud.totals()[tile.number] = total;

  for (unsigned moment = 0; moment <= cloud.layout.variables; ++moment) {
    const Real* values =
        moment < cloud.layout.variables ? cloud.states(step, moment) + tile.first : weights;
    cloud.moments(moment)[tile.number] = tile_moment(weights, values);
  }
}

template <class Real>
TileKernels<Real> choose_kernels(Loops loops) {
  if (loops == Loops::vector) {
    return {inherit<Real>, weigh<Real>};
  }
  return {[](const Cloud<Real>& cloud, std::uint32_t step, Tile<Real>& tile) {
            inherit_plainly(cloud, step, tile);
          },
          [](const Cloud<Real>& cloud, std::uint32_t step, Tile<Real>& tile) {
            weigh_plainly(cloud, step, tile);
          }};
}

}  // namespace

template <>
TileKernels<float> tile_kernels<simd::instruction_set, float>(Loops loops) {
  return choose_kernels<float>(loops);
}

template <>
TileKernels<double> tile_kernels<simd::instruction_set, double>(Loops loops) {
  return choose_kernels<double>(loops);
}

}  // namespace twinbench::particle_filter::detail
