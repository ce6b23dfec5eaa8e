// A new implementation of pomdp_rollout, which gets that problem's checks and baselines.
// One episode of Tiger under the random policy, for host and device.
#include <twinbench/common/philox.hpp>
#include <twinbench/sdk.hpp>

namespace sdk = twinbench::sdk;

struct Game {
  double rewards[3];  // for listening, for the tiger's door and for the other
  double discount;
  std::int64_t episodes;
  std::int64_t horizon;
};

// A case whose setup throws Declined is skipped, with the reason.
static Game accepted_game(const sdk::Setup& setup) {
  if (setup.has("file") || setup.text("model") != "tiger" || setup.text("policy") != "random" ||
      setup.boolean("returns")) {
    throw sdk::Declined("it gives only the totals of the random policy on Tiger");
  }
  return {{setup.real("listen_reward"), setup.real("tiger_reward"), setup.real("escape_reward")},
          setup.real("discount"),
          setup.integer("episodes"),
          setup.integer("horizon")};
}

// Returns the episode's discounted return.
TWINBENCH_INLINE double play(const Game& game, std::uint64_t seed, std::uint64_t episode) {
  twinbench::PhiloxEngine words({seed}, episode);
  std::uint32_t tiger_door = 1 + words() % 2;
  double total = 0;
  double weight = 1;
  for (std::int64_t step = 0; step < game.horizon; ++step) {
    const std::uint32_t action = words() % 3;
    if (action == 0) {
      total += weight * game.rewards[0];
    } else {
      total += weight * (action == tiger_door ? game.rewards[1] : game.rewards[2]);
      tiger_door = 1 + words() % 2;
    }
    weight *= game.discount;
  }
  return total;
}

class Cpu {
 public:
  explicit Cpu(const sdk::Setup& setup) : game_(accepted_game(setup)) {}

  void run(const sdk::Call& call) const {
    double sum = 0;
    double squares = 0;
#pragma omp parallel for num_threads(call.integer("threads")) reduction(+ : sum, squares)
    for (std::int64_t episode = 0; episode < game_.episodes; ++episode) {
      const double total = play(game_, call.seed(), episode);
      sum += total;
      squares += total * total;
    }
    const auto totals = call.output<double>("totals");
    totals[0] = sum;
    totals[1] = squares;
    totals[2] = static_cast<double>(game_.episodes * game_.horizon);
  }

 private:
  Game game_;
};

#ifdef __CUDACC__
#include <twinbench/common/cuda.hpp>

// `totals` are the sums of the returns, of their squares and of the steps.
static __global__ void roll_out(Game game, std::uint64_t seed, double* totals) {
  const std::int64_t episode = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (episode < game.episodes) {
    const double total = play(game, seed, episode);
    atomicAdd(totals, total);
    atomicAdd(totals + 1, total * total);
    atomicAdd(totals + 2, static_cast<double>(game.horizon));
  }
}

class Cuda {
 public:
  explicit Cuda(const sdk::Setup& setup) : game_(accepted_game(setup)) {}

  // The array is on the GPU already, and the harness waits for the kernel.
  void run(const sdk::Call& call) const {
    const auto totals = call.output<double>("totals");
    const auto tile = static_cast<unsigned>(call.integer("tile"));
    twinbench::check_cuda(cudaMemsetAsync(totals.data(), 0, totals.size_bytes(), call.stream()),
                          "clearing the totals");
    roll_out<<<(game_.episodes + tile - 1) / tile, tile, 0, call.stream()>>>(game_, call.seed(),
                                                                             totals.data());
    twinbench::check_cuda(cudaGetLastError(), "launching the kernel");
  }

 private:
  Game game_;
};
#endif

// Neither is repeatable, since the order of their sums changes from call to call.
TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  plugin.add_implementation({.problem = "pomdp_rollout",
                             .name = "@NAME@",
                             .settings = {sdk::threads()},
                             .repeatable = false,
                             .steps = sdk::steps<Cpu>()});
  plugin.add_implementation(
      {.problem = "pomdp_rollout",
       .name = "@NAME@_cuda",
       .device = "cuda",
       .settings = {sdk::integer("tile", 256, "episodes in a block").range(1, 1024)},
       .repeatable = false,
       .steps = TWINBENCH_IF_CUDA(sdk::steps<Cuda>())});
}
