// What the bulk functions for the CPU and the GPU have in common.
#pragma once

#include <twinbench/common/philox.hpp>
#include <twinbench/poisson/draw.hpp>

#include <concepts>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

namespace twinbench::poisson {

/// An array with a rate for each sample, or one rate for them all. It does not own the array.
template <class Real>
class Rates {
 public:
  template <std::convertible_to<std::span<const Real>> Array>
  Rates(const Array& array)
      : data_(std::span<const Real>(array).data()),
        size_(std::span<const Real>(array).size()),
        is_array_(true) {}

  template <std::same_as<Real> Exactly>
  Rates(Exactly rate) : shared_(rate) {}

  TWINBENCH_INLINE Real operator[](std::uint64_t index) const {
    return is_array_ ? data_[index] : shared_;
  }

  /// Null for one rate.
  [[nodiscard]] TWINBENCH_INLINE const Real* data() const { return data_; }

  /// Throws `std::invalid_argument` unless there is a rate for each of `samples`, and no more.
  void require_size(std::size_t samples) const {
    if (is_array_ && size_ != samples) {
      throw std::invalid_argument("there are " + std::to_string(size_) + " rates for " +
                                  std::to_string(samples) + " counts");
    }
  }

 private:
  const Real* data_ = nullptr;
  std::size_t size_ = 0;
  Real shared_ = 0;
  bool is_array_ = false;
};

/// Sample number `index` of a stream: what the bulk functions put at that index.
template <Method method = Method::inversion, std::floating_point Real>
TWINBENCH_INLINE std::int32_t sample_at(Real rate, RandomStream stream, std::uint64_t index) {
  if constexpr (method == Method::inversion) {
    if constexpr (is_single<Real>) {
      if (PhiloxEngine own(stream, index); detail::is_split(rate)) {
        return detail::draw_in_two_parts(rate, own);
      }
    }
    // It takes a fixed number of words, so neighbouring samples can share a Philox block.
    struct Words {
      RandomStream stream;
      std::uint64_t next;
      TWINBENCH_INLINE std::uint32_t operator()() { return random_word(stream, next++); }
    };
    Words words{stream, index * (sizeof(Real) / 4)};
    return detail::invert(rate, draw_signed_uniform<Real>(words));
  } else {
    return draw<method>(rate, PhiloxEngine(stream, index));
  }
}

/// Calls `function` with `method` as a `std::integral_constant`.
template <class Function>
decltype(auto) with_method(Method method, const Function& function) {
  if (method == Method::count) {
    return function(std::integral_constant<Method, Method::count>{});
  }
  if (method == Method::ahrens_dieter) {
    return function(std::integral_constant<Method, Method::ahrens_dieter>{});
  }
  return function(std::integral_constant<Method, Method::inversion>{});
}

}  // namespace twinbench::poisson
