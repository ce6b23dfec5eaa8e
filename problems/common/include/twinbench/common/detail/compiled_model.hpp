// How a problem reaches the kernels that twinbench_add_model has compiled for a model.
//
// A model is a plain struct that a problem's kernels take as a template argument. Everything else
// in the problem is compiled once, and sees the model only as bytes. The two meet in a struct that
// the problem defines:
//
//     struct Kernels {
//       struct Cpu { ... };   // pointers to the kernels for one instruction set
//       struct Cuda { ... };  // pointers to the kernels for the GPU
//     };
//
// compile_model.hpp says how the problem fills these tables.
#pragma once

#include <twinbench/common/instruction_set.hpp>

// A one-file plugin is built where it runs, and so only for the instruction sets of that CPU.
#ifndef TWINBENCH_WIDEST_SET
#define TWINBENCH_WIDEST_SET avx512
#endif

/// If the linker cannot find one of these, the model was not given to twinbench_add_model. The
/// GPU's kernels also need twinbench_enable_cuda.
namespace twinbench_add_model {

template <class Kernels, class Model, twinbench::InstructionSet set>
typename Kernels::Cpu cpu_kernels();

template <class Kernels, class Model>
typename Kernels::Cuda cuda_kernels();

}  // namespace twinbench_add_model

namespace twinbench::detail {

using twinbench_add_model::cuda_kernels;

/// Throws `std::invalid_argument` if this CPU lacks the instruction set.
template <class Kernels, class Model>
typename Kernels::Cpu cpu_kernels(InstructionSet set) {
  static_assert(std::is_trivially_copyable_v<Model>,
                "a model must be a plain struct, since it is copied as bytes");
  return dispatch(set, [](auto known) {
    constexpr InstructionSet widest = InstructionSet::TWINBENCH_WIDEST_SET;
    return twinbench_add_model::cpu_kernels<Kernels, Model, known() < widest ? known() : widest>();
  });
}

/// A model's kernels, for code that does not know its type.
template <class Kernels>
struct CompiledModel {
  typename Kernels::Cpu (*cpu)(InstructionSet) = nullptr;
  typename Kernels::Cuda (*cuda)() = nullptr;  ///< null in a build without CUDA
};

/// It is static because one program may hold sources that are built with CUDA and without.
template <class Kernels, class Model>
static CompiledModel<Kernels> compiled_model() {
#ifdef TWINBENCH_WITH_CUDA
  return {cpu_kernels<Kernels, Model>, cuda_kernels<Kernels, Model>};
#else
  return {cpu_kernels<Kernels, Model>};
#endif
}

}  // namespace twinbench::detail
