// The kernels that twinbench_add_model compiles for each model, and what their callers share.
#pragma once

#include <twinbench/common/detail/compiled_model.hpp>
#include <twinbench/pomdp/detail/play.hpp>

#include <cstdint>
#include <span>
#include <twinbench/pomdp/detail/thread_team.hpp>
#include <vector>

namespace twinbench::pomdp::detail {

/// The episodes that one call of a rollout kernel takes on the CPU: a power of two.
inline constexpr std::uint32_t tile_episodes = 256;

/// One thread's part in a job. It takes episodes from `*next`, which other threads share.
struct JobSlice {
  std::uint32_t job;
  std::uint32_t* next;
  std::uint32_t* workspaces;
  std::uint32_t players;  // that `workspaces` has room for; at most `Kernels::Cpu::lanes`
};

struct Kernels {
  /// `model` points to the model, and `job` to a `Job` of it.
  struct Cpu {
    Totals (*roll_out_tile)(const void* model, const RolloutCall& call, std::uint32_t tile);
    void (*play_slice)(const void* job, const PomcpCall& call, const JobSlice& slice);
    void (*play_in_team)(const void* jobs, const PomcpCall& call, const EpisodeQueue& queue,
                         std::uint32_t* workspace, ThreadTeam team);
    std::uint32_t lanes;
  };

  struct Cuda {
    const void* roll_out_blind;
    const void* roll_out_graph;
    const void* add_totals;
    const void* play_alone;
    const void* play_together;
  };
};

template <class Model>
using KernelsOf = Kernels;

using twinbench::detail::cpu_kernels;
using twinbench::detail::cuda_kernels;

/// What the checks of arguments need to know of a model.
struct Outline {
  int actions;
  float discount;
  bool lists_actions;
  std::uint32_t state_words;
  bool has_knowledge = false;
  bool weighs_particles = false;
  std::size_t belief_words = 0;  // of an exact one
  std::size_t player_words = 0;
};

template <class Model>
Outline outline_of(const Model& model) {
  static_assert(std::is_trivially_copyable_v<Model>, "a model must be copyable as bytes");
  Outline outline{static_cast<int>(model.actions),
                  model.discount,
                  Listed<Model>,
                  state_words<Model>,
                  HasKnowledge<Model>,
                  HasLikelihood<Model>};
  if constexpr (KeepsBelief<Model>) {
    outline.belief_words = (sizeof(typename Model::Belief) + 3) / 4;
  } else if constexpr (Tabular<Model>) {
    outline.belief_words = std::size_t{2} * model.states;
  }
  outline.player_words = sizeof(Player<Model, std::uint32_t>) / 4;
  return outline;
}

/// Throws `std::invalid_argument`, with the cause, for rollouts that cannot be done.
void validate(const Outline& model, const Policy& policy, const Episodes& episodes,
              std::size_t returns);

/// What a batch needs before it can run.
struct Plan {
  struct Part {
    Layout layout{};
    std::vector<std::uint32_t> jobs{};

    bool operator==(const Part&) const = default;
  };

  std::uint32_t actions;  // the most of any job
  Part alone;             // the jobs that take one simulation at a time
  Part together;
  std::vector<float> root_logs;

  bool operator==(const Plan&) const = default;
};

/// Throws `std::invalid_argument`, with the cause, for a batch that cannot be done.
Plan make_plan(std::span<const Job<Outline>> jobs, const Batch& batch);

template <class Model>
Plan plan_for(std::span<const Job<Model>> jobs, const Batch& batch) {
  std::vector<Job<Outline>> outlines;
  outlines.reserve(jobs.size());
  for (const Job<Model>& job : jobs) {
    outlines.push_back({outline_of(job.model), job.search});
  }
  return make_plan(outlines, batch);
}

}  // namespace twinbench::pomdp::detail
