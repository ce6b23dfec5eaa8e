// POMCP's kernels. A launch stops after about a quarter of a second, leaves each episode in its
// workspace, and is followed by another while there is more to do.
//
// In `play_alone` a thread owns a workspace, and takes one simulation at a time. A warp's threads
// meet every few simulations. Blocks share nothing.
//
//   a workspace  | nodes | one path | player | belief | next belief | weights |
//
// In `play_together` a team of blocks owns one, and a thread takes one simulation of each group.
// The team meets three times a group: after the simulations, the additions, and the nodes' updates.
// Between searches its first warp plays the move and updates the belief.
//
//   a workspace  | nodes | a path for each member | their ends | nodes passed | counts | player |
//   ...
#pragma once

#include <twinbench/common/detail/warp.cuh>
#include <twinbench/pomdp/detail/device_launch.hpp>
#include <twinbench/pomdp/detail/group_search.hpp>
#include <twinbench/pomdp/detail/searches.hpp>

namespace twinbench::pomdp::detail {

namespace warps = twinbench::detail::warps;

struct WarpCrew {
  static constexpr std::uint32_t size = warp_threads;

  TWINBENCH_INLINE static std::uint32_t rank() {
#ifdef __CUDA_ARCH__
    return warps::lane();
#else
    return 0;
#endif
  }

  TWINBENCH_INLINE static void sync() {
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
  }

  TWINBENCH_INLINE static float largest(float own) {
#ifdef __CUDA_ARCH__
    own = warps::warp_maximum(own);
#endif
    return own;
  }

  TWINBENCH_INLINE static std::uint32_t from_first(std::uint32_t own) {
#ifdef __CUDA_ARCH__
    own = __shfl_sync(warps::whole_warp, own, 0);
#endif
    return own;
  }

  TWINBENCH_INLINE static std::uint32_t before(std::uint32_t own, std::uint64_t& total) {
    std::uint32_t through = own;
#ifdef __CUDA_ARCH__
    through = warps::warp_running_sum(own);
    total += warps::from_last_lane(through);
#else
    total += own;
#endif
    return through - own;
  }
};

class BlockTeam {
 public:
  using Crew = WarpCrew;

  __device__ explicit BlockTeam(const Workspaces& workspaces)
      : rank(blockIdx.x % workspaces.blocks_each * blockDim.x + threadIdx.x),
        size(workspaces.blocks_each * blockDim.x),
        blocks_(workspaces.blocks_each),
        arrived_(workspaces.arrived + std::size_t{blockIdx.x / blocks_} * warp_threads) {
    deadline_ = clock64() + workspaces.cycles;  // nvcc leaves an initialiser in the host's code
  }

  [[nodiscard]] __device__ bool leads() const { return rank < warp_threads; }
  [[nodiscard]] __device__ bool is_late() const {
    return __any_sync(warps::whole_warp, clock64() > deadline_);
  }

  /// The launch is cooperative where a team has several blocks, so none waits for one that is not
  /// running.
  __device__ void sync() {
    __syncthreads();
    if (blocks_ > 1) {
      awaited_ += blocks_;
      if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(arrived_, 1);
        while (*static_cast<volatile std::uint32_t*>(arrived_) < awaited_) {
        }
        __threadfence();
      }
      __syncthreads();
    }
  }

  template <class Search>
  __device__ __forceinline__ void back_up(const GroupTree& tree, const Search& search, Group group,
                                          std::uint32_t largest) {
    GroupTree::Counts& counts = tree.counts();
    // Of the members that passed a node, whichever wrote its mark last will list it.
    for (std::uint32_t member = rank; member < group.size; member += size) {
      const GroupTree::End end = tree.end(member);
      for (std::uint32_t level = 0; level < end.levels; ++level) {
        tree.header(tree.visit(member, level).node).mark = member;
      }
      tree.start_node(tree.node_of(group.first + member), end.observation);
    }
    largest = warps::warp_maximum(largest);
    if (warps::lane() == 0) {
      atomicMax(&counts.largest, largest);
    }
    if (rank == 0) {
      counts.touched = 0;
    }
    sync();

    const FixedPoint fixed(counts.largest);
    for (std::uint32_t member = rank; member < group.size; member += size) {
      add_visits(tree, fixed, member, tree.node_of(group.first + member));
    }
    sync();

    for (std::uint32_t place = rank, touched = counts.touched; place < touched; place += size) {
      search.update(tree.touched()[place], fixed);
    }
    if (rank == 0) {
      counts.largest = 0;
    }
    sync();
  }

  std::uint32_t rank;
  std::uint32_t size;

 private:
  __device__ __forceinline__ static void add_visits(const GroupTree& tree, const FixedPoint& fixed,
                                                    std::uint32_t member, std::uint32_t room) {
    const GroupTree::End end = tree.end(member);
    GroupTree::Visit visit{};
    std::uint32_t owned = 0;
    for (std::uint32_t level = 0; level < end.levels; ++level) {
      visit = tree.visit(member, level);
      owned += tree.header(visit.node).mark == member ? 1 : 0;
      atomicAdd(&tree.pending(visit.node, visit.action), GroupTree::Sum{fixed.visit(visit.value)});
    }
    std::uint32_t place = owned > 0 ? atomicAdd(&tree.counts().touched, owned) : 0;
    if (end.adds_node != 0 && link_node(tree, visit, end.observation, room)) {
      tree.empty_node(room);
      atomicAdd(&tree.counts().nodes, 1);
    }
    for (std::uint32_t level = 0; owned > 0; ++level) {
      if (const std::uint32_t node = tree.visit(member, level).node;
          tree.header(node).mark == member) {
        tree.touched()[place++] = node;
        --owned;
      }
    }
  }

  /// Returns false if another simulation of the group has added that child.
  __device__ __forceinline__ static bool link_node(const GroupTree& tree, GroupTree::Visit from,
                                                   std::uint32_t observation, std::uint32_t node) {
    std::uint32_t* link = tree.first_link(from.node, from.action);
    for (std::uint32_t bits = observation;; bits >>= 1) {
      const std::uint32_t held = atomicCAS(link, 0, node);
      if (held == 0 || tree.header(held).observation == observation) {
        return held == 0;
      }
      link = &tree.header(held).siblings[bits & 1];
    }
  }

  std::uint32_t blocks_;
  std::uint32_t* arrived_;
  std::uint32_t awaited_ = 0;
  long long deadline_;
};

template <class Model>
__global__ void play_together(const Job<Model>* __restrict__ jobs,
                              const __grid_constant__ PomcpCall call,
                              const __grid_constant__ Workspaces workspaces) {
  BlockTeam team(workspaces);
  std::uint32_t* const own =
      workspaces.words + blockIdx.x / workspaces.blocks_each * call.layout.words;
  if (play_in_groups<Model, std::uint32_t>(jobs, call, workspaces.queue, own, team,
                                           workspaces.resumes) &&
      team.rank == 0) {
    *workspaces.unfinished = 1;
  }
}

template <class Model>
__global__ void play_alone(const Job<Model>* __restrict__ jobs,
                           const __grid_constant__ PomcpCall call,
                           const __grid_constant__ Workspaces workspaces) {
  using Own = Player<Model, std::uint32_t>;
  const std::uint32_t place =
      (blockIdx.x * blockDim.x + threadIdx.x) / warp_threads * workspaces.per_warp + warps::lane();
  const bool has_room = warps::lane() < workspaces.per_warp && place < workspaces.count;
  std::uint32_t* const own = workspaces.words + (has_room ? place : 0) * call.layout.words;
  Own& saved = *reinterpret_cast<Own*>(own + call.layout.player);
  Own player = has_room && workspaces.resumes ? saved : Own(own, call.layout);
  player.is_finished = player.is_finished || !has_room;
  const long long deadline = clock64() + workspaces.cycles;
  // The warp meets here, so a new episode searches in step with the others.
  do {
    if (!player.is_playing && !player.is_finished) {
      player.begin_next(jobs, call, workspaces.queue);
    }
    const Job<Model>& job = jobs[player.job];
    constexpr int shares_at_once = 8;
    for (int share = 0; share < shares_at_once && !player.belief.is_ready(); ++share) {
      player.think(job, call);
    }
    __syncwarp();
    if (player.is_playing && player.belief.is_ready()) {
      constexpr std::uint32_t steps_at_once = 2048;
      const auto all = static_cast<std::uint32_t>(job.search.simulations);
      Searches<Model, std::uint32_t>(job, call, &player, 1)
          .run(minimum(player.simulated + steps_at_once / job.search.depth, all));
      if (player.simulated == all) {
        player.act(job.model, call, player.tree);
      }
    }
  } while (!__all_sync(warps::whole_warp, player.is_finished) &&
           !__any_sync(warps::whole_warp, clock64() > deadline));
  if (has_room) {
    saved = player;
  }
  if (!player.is_finished) {
    *workspaces.unfinished = 1;
  }
}

}  // namespace twinbench::pomdp::detail
