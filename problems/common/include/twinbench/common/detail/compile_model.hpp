// For the sources that twinbench_add_model generates: one for each instruction set, and one for
// the GPU.
//
// A problem NAME takes part through <twinbench/NAME/detail/instantiate_simd.hpp> and
// instantiate_cuda.cuh. In `twinbench::NAME::detail`, each defines `make_kernels<Model>()`, which
// fills that device's table of `KernelsOf<Model>`. The function must have internal linkage, so
// that the linker cannot mix up the copies for different instruction sets.
#pragma once

#include <twinbench/common/detail/compiled_model.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a namespace and a type
#ifdef __CUDACC__

#define TWINBENCH_COMPILE_MODEL(problem, ...)                                                 \
  template <>                                                                                 \
  twinbench::problem::detail::KernelsOf<__VA_ARGS__>::Cuda twinbench_add_model::cuda_kernels< \
      twinbench::problem::detail::KernelsOf<__VA_ARGS__>, __VA_ARGS__>() {                    \
    return twinbench::problem::detail::make_kernels<__VA_ARGS__>();                           \
  }

#else

#define TWINBENCH_COMPILE_MODEL(problem, ...)                                          \
  template <>                                                                          \
  twinbench::problem::detail::KernelsOf<__VA_ARGS__>::Cpu                              \
  twinbench_add_model::cpu_kernels<twinbench::problem::detail::KernelsOf<__VA_ARGS__>, \
                                   __VA_ARGS__, twinbench::simd::instruction_set>() {  \
    return twinbench::problem::detail::make_kernels<__VA_ARGS__>();                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

#include <twinbench/common/simd.hpp>

#include <type_traits>

namespace twinbench::simd {

/// The widest vector of float, double or `std::uint32_t` in this instruction set.
template <class Scalar>
using VectorOf =
    std::conditional_t<std::is_same_v<Scalar, float>, Floats,
                       std::conditional_t<std::is_same_v<Scalar, double>, Doubles, Words>>;

#if defined(__x86_64__) && !defined(__FMA__)
inline constexpr bool has_multiply_add = false;  // each of its lanes would be a library call
#else
inline constexpr bool has_multiply_add = true;
#endif

/// The type over which a model's functions are compiled. Every problem has the same rule: a model
/// is vectorised if its functions are templates that `accept_vectors`, and otherwise it runs on
/// scalars, where it may branch freely.
template <class Scalar, bool accept_vectors>
using ModelLanes =
    std::conditional_t<accept_vectors && (has_multiply_add || std::is_integral_v<Scalar>),
                       VectorOf<Scalar>, Scalar>;

}  // namespace twinbench::simd

#endif
