#include <twinbench/common/simd.hpp>
#include <twinbench/common/simd_packing.hpp>

#include "kernels.hpp"

namespace twinbench::poisson::detail {
namespace {

template <Method method, class Real>
[[gnu::noinline]] void draw_singly(Rates<Real> rates, RandomStream stream, std::int32_t* counts,
                                   std::size_t begin, std::size_t end) {
  for (std::size_t index = begin; index < end; ++index) {
    counts[index] = sample_at<method>(rates[index], stream, index);
  }
}

/// Takes a tile of samples through one stage at a time. A stage is one long chain of dependent
/// operations, and only in a short loop does the CPU overlap the chains of several vectors.
template <class Real>
class Tile {
 public:
  using Lanes = std::conditional_t<is_single<Real>, simd::Floats, simd::Doubles>;
  static constexpr std::size_t lanes = sizeof(Lanes) / sizeof(Real);
  static constexpr std::size_t vectors = 16;
  static constexpr std::size_t samples = vectors * lanes;

  TWINBENCH_INLINE void load(Rates<Real> rates, RandomStream stream, std::size_t first) {
    for (std::size_t at = 0; at < vectors; at += 4) {
      const PhiloxBlock<simd::Words> block =
          simd::random_words(stream, (first + at * lanes) * (sizeof(Real) / 4));
      uniform_[at] = to_uniform(block.x);
      uniform_[at + 1] = to_uniform(block.y);
      uniform_[at + 2] = to_uniform(block.z);
      uniform_[at + 3] = to_uniform(block.w);
    }
    for (std::size_t at = 0; at < vectors; ++at) {
      rate_[at] = rates.data() != nullptr ? simd::load<Lanes>(rates.data() + first + at * lanes)
                                          : splat<Lanes>(rates[0]);
    }
  }

  TWINBENCH_INLINE void expand() {
    bool needed = false;
    for (std::size_t at = 0; at < vectors; ++at) {
      needed |= any_expanded(rate_[at]);
      count_[at] = splat<Lanes>(needs_sums);
    }
    if (!needed) {
      return;
    }
    RateRoot<Lanes> roots[vectors];
    for (std::size_t at = 0; at < vectors; ++at) {
      roots[at] = RateRoot<Lanes>(rate_[at]);
      count_[at] = math::detail::normal_width(uniform_[at]);
    }
    for (std::size_t at = 0; at < vectors; ++at) {
      count_[at] = math::detail::quantile_at_width(uniform_[at], count_[at]);
    }
    for (std::size_t at = 0; at < vectors; ++at) {
      count_[at] = expand_quantile(rate_[at], roots[at], count_[at]);
    }
  }

  /// Packs the lanes that need sums into whole vectors, since each vector costs as much as the
  /// largest count in it.
  TWINBENCH_INLINE void sum() {
    simd::Selection wanted[vectors];
    Real rates[samples + lanes];
    Real uniforms[samples + lanes];
    Real results[samples + lanes] = {};
    std::size_t packed = 0;
    for (std::size_t at = 0; at < vectors; ++at) {
      wanted[at] = simd::Selection(count_[at] == Real{needs_sums});
      simd::store(rates + packed, wanted[at].compress(rate_[at]));
      simd::store(uniforms + packed, wanted[at].compress(uniform_[at]));
      packed += wanted[at].size();
    }
    simd::store(rates + packed, Lanes{});
    simd::store(uniforms + packed, Lanes{});
    for (std::size_t at = 0; at < packed; at += lanes) {
      simd::store(results + at, math::detail::unchecked_exp(-simd::load<Lanes>(rates + at)));
    }
    for (std::size_t at = 0; at < packed; at += lanes) {
      simd::store(results + at,
                  sum_terms(simd::load<Lanes>(rates + at), simd::load<Lanes>(uniforms + at),
                            simd::load<Lanes>(results + at), splat<Lanes>(needs_sums)));
    }
    for (std::size_t at = 0, taken = 0; taken < packed; ++at) {
      const Lanes spread = wanted[at].expand(simd::load<Lanes>(results + taken));
      count_[at] = select(count_[at] == Real{needs_sums}, spread, count_[at]);
      taken += wanted[at].size();
    }
  }

  /// Returns whether any count is a mark, for a sample that must be drawn on its own.
  TWINBENCH_INLINE bool store(std::int32_t* counts) const {
    using Counts = std::conditional_t<is_single<Real>, simd::Integers, simd::HalfIntegers>;
    Lanes least{};
    for (std::size_t at = 0; at < vectors; ++at) {
      simd::store(counts + at * lanes, convert<Counts>(count_[at]));
      least = minimum(least, count_[at]);
    }
    return any(least < 0);
  }

 private:
  TWINBENCH_INLINE static Lanes to_uniform(simd::Words words) {
    if constexpr (is_single<Real>) {
      return signed_uniform<Lanes>(cast_bits<simd::Integers>(words));
    } else {
      return signed_uniform<Lanes>(simd::even_lanes(words), simd::odd_lanes(words));
    }
  }

  Lanes rate_[vectors];
  Lanes uniform_[vectors];
  Lanes count_[vectors];
};

template <class Real>
void invert_range(Rates<Real> rates, RandomStream stream, std::int32_t* counts, std::size_t begin,
                  std::size_t end) {
  Tile<Real> tile;
  for (; begin + Tile<Real>::samples <= end; begin += Tile<Real>::samples) {
    tile.load(rates, stream, begin);
    tile.expand();
    tile.sum();
    if (tile.store(counts + begin)) {
      for (std::size_t index = begin; index < begin + Tile<Real>::samples; ++index) {
        if (counts[index] < 0) {
          draw_singly<Method::inversion>(rates, stream, counts, index, index + 1);
        }
      }
    }
  }
  draw_singly<Method::inversion>(rates, stream, counts, begin, end);
}

template <class Real>
void draw_range(Rates<Real> rates, Method method, RandomStream stream, std::int32_t* counts,
                std::size_t begin, std::size_t end) {
  if (method == Method::inversion) {
    invert_range(rates, stream, counts, begin, end);
  } else if (method == Method::count) {
    draw_singly<Method::count>(rates, stream, counts, begin, end);
  } else {
    draw_singly<Method::ahrens_dieter>(rates, stream, counts, begin, end);
  }
}

}  // namespace

template <>
void sample_range<simd::instruction_set>(Rates<float> rates, Method method, RandomStream stream,
                                         std::int32_t* counts, std::size_t begin, std::size_t end) {
  draw_range(rates, method, stream, counts, begin, end);
}

template <>
void sample_range<simd::instruction_set>(Rates<double> rates, Method method, RandomStream stream,
                                         std::int32_t* counts, std::size_t begin, std::size_t end) {
  draw_range(rates, method, stream, counts, begin, end);
}

}  // namespace twinbench::poisson::detail
