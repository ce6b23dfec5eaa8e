// The integrators, compiled once for all integrands, and the calls through which they reach one.
#pragma once

#include <twinbench/common/cpu.hpp>
#include <twinbench/common/cuda_options.hpp>
#include <twinbench/common/detail/compiled_model.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/cubature/integrand.hpp>
#include <twinbench/cubature/options.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace twinbench::cubature::detail {

/// Fills a block's values. `integrand` is what `Solver::solve` was given.
using BlockFunction = void (*)(const void* integrand, const Block& block);

enum class Kernel : std::uint8_t { rule, lattice, block, member_rule, rise };

/// A launch of `kernel_threads` a block. `arguments` is that kernel's struct.
struct Launch {
  Kernel kernel;
  int blocks;
  std::size_t shared_bytes;
  CUstream_st* stream;
  const void* arguments;
};

using Launcher = void (*)(const void* integrand, const Launch& launch);

/// What decides how much an integrator allocates.
struct Plan {
  int dimensions;
  int components;
  Options options;
  int scrutiny = 1;  ///< above 1, every box is searched for peaks, with that many times the points
};

/// Throws `std::invalid_argument` with the cause.
void validate(const Plan& plan);
void validate(const Box& box);
void validate(const Box& box, const Plan& plan);

class Solver {
 public:
  virtual ~Solver() = default;
  virtual Result solve(const void* integrand, const Box& box, RandomStream stream) = 0;
};

/// Plain loops on one thread.
std::unique_ptr<Solver> reference_solver(const Plan& plan, BlockFunction function);
std::unique_ptr<Solver> cpu_solver(const Plan& plan, BlockFunction function, CpuOptions cpu);

/// Without a `batch`, the whole integrator runs on the GPU. With one, the CPU's integrator runs on
/// one thread, and sends the GPU that many points at a time.
std::unique_ptr<Solver> device_solver(const Plan& plan, Launcher launcher, CUstream_st* stream,
                                      int batch = 0);

/// The integrands of a batch, in the host's memory.
struct Integrands {
  const void* first;
  std::size_t bytes_each;
  std::size_t count;

  [[nodiscard]] const void* operator[](std::size_t member) const {
    return static_cast<const std::byte*>(first) + member * bytes_each;
  }
};

class BatchSolver {
 public:
  virtual ~BatchSolver() = default;
  /// The result lasts until the next call.
  virtual const BatchResult& solve(Integrands integrands, const Box& box, RandomStream stream) = 0;
};

/// Without `cpu`, it is plain loops on one thread.
std::unique_ptr<BatchSolver> host_batch_solver(const Plan& plan, BlockFunction function,
                                               std::optional<CpuOptions> cpu);
std::unique_ptr<BatchSolver> device_batch_solver(const Plan& plan, Launcher launcher,
                                                 CUstream_st* stream);

void copy_to_device(std::span<const std::byte> bytes, void* target, CUstream_st* stream);

struct Kernels {
  struct Cpu {
    BlockFunction plain;
    BlockFunction vector;
  };

  /// The functions above are reached through this table, so that a program which is built without
  /// CUDA does not link them.
  struct Cuda {
    Launcher launcher;
    decltype(device_solver)* make_solver = device_solver;
    decltype(device_batch_solver)* make_batch_solver = device_batch_solver;
    decltype(copy_to_device)* deliver = copy_to_device;
  };
};

template <class Integrand>
using KernelsOf = Kernels;

using twinbench::detail::cpu_kernels;
using twinbench::detail::cuda_kernels;

}  // namespace twinbench::cubature::detail
