// Moving between lanes and scalars, for kernels whose `Word` is either.
#pragma once

#include <twinbench/common/detail/counting.hpp>
#include <twinbench/pomdp/model.hpp>

#include <cstdint>

namespace twinbench::pomdp::detail {

using twinbench::detail::lane_numbers;

template <class Word>
inline constexpr std::uint32_t width = sizeof(Word) / 4;

template <class Lanes>
TWINBENCH_INLINE auto get_lane(const Lanes& lanes, [[maybe_unused]] int lane) {
  if constexpr (std::is_arithmetic_v<Lanes>) {
    return lanes;
  } else {
    return lanes[lane];
  }
}

template <class Word>
TWINBENCH_INLINE void set_lane(Word& lanes, [[maybe_unused]] int lane, std::uint32_t value) {
  if constexpr (std::is_arithmetic_v<Word>) {
    lanes = value;
  } else {
    lanes[lane] = value;
  }
}

/// The lanes `from`, counting through `left` and then `right`.
template <std::size_t... from, class Lanes>
TWINBENCH_INLINE Lanes shuffle(Lanes left, [[maybe_unused]] Lanes right) {
#ifdef TWINBENCH_SIMD_SET
  return __builtin_shufflevector(left, right, from...);
#else
  return left;
#endif
}

/// The place of the lowest set bit of `bits`, which is not 0.
TWINBENCH_INLINE std::uint32_t first_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

TWINBENCH_INLINE std::uint32_t count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

/// A set of lanes is a bit for each.
TWINBENCH_INLINE std::uint32_t lanes_where(bool condition) {
  return condition ? 1 : 0;
}

#ifdef TWINBENCH_SIMD_SET
TWINBENCH_INLINE std::uint32_t lanes_where(simd::Integers condition) {
  return simd::lane_bits(condition);
}
#endif

template <class Word>
TWINBENCH_INLINE MaskOf<Word> is_among(std::uint32_t lanes) {
  return (words<Word>(1) << lane_numbers<Word>() & lanes) != 0;
}

/// Goes through a set of lanes in a `for` loop. For scalars the compiler sees that it is lane 0.
template <class Word>
struct EachLane {
  std::uint32_t left;

  [[nodiscard]] TWINBENCH_INLINE EachLane begin() const { return *this; }
  [[nodiscard]] TWINBENCH_INLINE EachLane end() const { return {0}; }
  TWINBENCH_INLINE bool operator!=(const EachLane& other) const { return left != other.left; }
  TWINBENCH_INLINE void operator++() { left = width<Word> == 1 ? 0 : left & (left - 1); }
  TWINBENCH_INLINE int operator*() const {
    return width<Word> == 1 ? 0 : static_cast<int>(first_bit(left));
  }
};

template <class Model>
inline constexpr std::uint32_t state_words = (sizeof(StateOf<Model>) + 3) / 4;

/// A state or a summary as words, so that it can be stored and taken apart without knowing its
/// members.
template <class State, class Word>
struct Packed {
  static_assert(std::is_trivially_copyable_v<State>, "a state must be copyable as bytes");
  static_assert(width<Word> == 1 || sizeof(State) % sizeof(Word) == 0,
                "each member of a state over lanes must be a Word or a RealOf<Word>");
  static constexpr std::uint32_t size = (sizeof(State) + sizeof(Word) - 1) / sizeof(Word);

  Word parts[size]{};

  TWINBENCH_INLINE static Packed of(const State& state) {
    Packed packed;
    __builtin_memcpy(packed.parts, &state, sizeof state);
    return packed;
  }

  [[nodiscard]] TWINBENCH_INLINE State state() const {
    State state;
    __builtin_memcpy(static_cast<void*>(&state), parts, sizeof state);
    return state;
  }

  TWINBENCH_INLINE void load(int lane, const std::uint32_t* source) {
    for (std::uint32_t part = 0; part < size; ++part) {
      set_lane(parts[part], lane, source[part]);
    }
  }

  TWINBENCH_INLINE void gather(const std::uint32_t* all, Word index) {
    for (std::uint32_t part = 0; part < size; ++part) {
      parts[part] = lookup(all + part, index * size);
    }
  }

  TWINBENCH_INLINE void store(int lane, std::uint32_t* target) const {
    for (std::uint32_t part = 0; part < size; ++part) {
      target[part] = get_lane(parts[part], lane);
    }
  }

  TWINBENCH_INLINE void take(MaskOf<Word> where, const Packed& other) {
    for (std::uint32_t part = 0; part < size; ++part) {
      parts[part] = select(where, other.parts[part], parts[part]);
    }
  }
};

template <class Model, class Word = std::uint32_t>
using PackedState = Packed<StateOf<Model, Word>, Word>;

}  // namespace twinbench::pomdp::detail
