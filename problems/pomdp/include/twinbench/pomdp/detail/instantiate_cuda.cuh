// A model's GPU kernels, whose blocks are whole warps. Only twinbench_add_model's sources include
// this.
//
// In a rollout, a thread plays one episode at a time in its registers, and a warp writes the totals
// of its 32. A block shares a copy of a large model. `add_totals` then sums in a fixed order.
//
//   totals  | episodes 0 to 31 | episodes 32 to 63 | ... |  ->  sums of 1,024  ->  ...  ->  one sum
#pragma once

#include <twinbench/common/detail/compile_model.hpp>
#include <twinbench/common/detail/warp.cuh>
#include <twinbench/pomdp/detail/device_launch.hpp>
#include <twinbench/pomdp/detail/device_pomcp.cuh>
#include <twinbench/pomdp/detail/kernels.hpp>

namespace twinbench::pomdp::detail {
namespace {

using twinbench::detail::warps::whole_warp;

/// The pairwise sum over a warp, in each of its threads.
__device__ __forceinline__ Totals warp_sum(Totals totals) {
  for (int distance = 1; distance < warp_threads; distance *= 2) {
    totals = totals + Totals{__shfl_xor_sync(whole_warp, totals.returns, distance),
                             __shfl_xor_sync(whole_warp, totals.squared_returns, distance),
                             __shfl_xor_sync(whole_warp, totals.steps, distance)};
  }
  return totals;
}

/// A copy of the model in shared memory, where threads can read different entries of its tables at
/// once; among a kernel's parameters they would have to take turns.
template <class Model>
__device__ __forceinline__ const Model* shared_copy(const Model* model) {
  constexpr std::size_t worth_copying = 128;
  if constexpr (sizeof(Model) <= worth_copying) {
    return model;
  } else {
    alignas(Model) __shared__ unsigned char copy[sizeof(Model)];
    for (unsigned byte = threadIdx.x; byte < sizeof(Model); byte += blockDim.x) {
      copy[byte] = reinterpret_cast<const unsigned char*>(model)[byte];
    }
    __syncthreads();
    return reinterpret_cast<const Model*>(copy);
  }
}

/// Writes the totals of every 32 episodes. `new_agent()` gives the agent of one.
template <class Model, class NewAgent>
__device__ __forceinline__ void play_episodes(const Model& model, const RolloutCall& call,
                                              Totals* partial, const NewAgent& new_agent) {
  const std::uint32_t lane = threadIdx.x % warp_threads;
  for (std::uint32_t episode = call.begin + blockIdx.x * blockDim.x + threadIdx.x;
       episode - lane < call.end; episode += gridDim.x * blockDim.x) {
    Totals totals;
    if (episode < call.episodes.count) {
      const Played<std::uint32_t> played =
          play(model, new_agent(), call.episodes.horizon, call.stream, episode);
      totals = totals_of(played.total, played.steps);
      if (call.returns != nullptr) {
        call.returns[episode] = played.total;
      }
    }
    totals = warp_sum(totals);
    if (lane == 0) {
      partial[episode / warp_threads] = totals;
    }
  }
}

template <class Model, class Agent>
__global__ void roll_out(const __grid_constant__ Model model, const RolloutCall call,
                         Totals* partial) {
  play_episodes(*shared_copy(&model), call, partial,
                [&] { return Agent(call.policy, model.actions); });
}

/// Each block of 1,024 threads adds that many totals.
__global__ void add_totals(const Totals* terms, std::uint32_t count, Totals* sums) {
  __shared__ double warp_totals[3][warp_threads];
  const std::uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  const Totals own = warp_sum(index < count ? terms[index] : Totals{});
  if (threadIdx.x % warp_threads == 0) {
    warp_totals[0][threadIdx.x / warp_threads] = own.returns;
    warp_totals[1][threadIdx.x / warp_threads] = own.squared_returns;
    warp_totals[2][threadIdx.x / warp_threads] = own.steps;
  }
  __syncthreads();
  if (threadIdx.x < warp_threads) {
    const Totals all = warp_sum(
        {warp_totals[0][threadIdx.x], warp_totals[1][threadIdx.x], warp_totals[2][threadIdx.x]});
    if (threadIdx.x == 0) {
      sums[blockIdx.x] = all;
    }
  }
}

template <class Model>
Kernels::Cuda make_kernels() {
  return {reinterpret_cast<const void*>(roll_out<Model, BlindAgent<std::uint32_t>>),
          reinterpret_cast<const void*>(roll_out<Model, GraphAgent<std::uint32_t>>),
          reinterpret_cast<const void*>(add_totals),
          reinterpret_cast<const void*>(play_alone<Model>),
          reinterpret_cast<const void*>(play_together<Model>)};
}

}  // namespace
}  // namespace twinbench::pomdp::detail
