// Machine repair: a machine wears out unseen, and a worn one makes more faulty parts. Run it, pay
// to inspect it, or pay more to repair it?
#include <twinbench/pomdp/model.hpp>
#include <twinbench/pomdp/plugin.hpp>

namespace pomdp = twinbench::pomdp;
namespace sdk = twinbench::sdk;

struct Machine {
  enum Action : std::uint8_t { run, inspect, repair };
  static constexpr int actions = 3;
  static constexpr int observations = 2;  // 1: a faulty part, or wear found

  struct State {
    bool worn;
  };

  pomdp::Chance wear = 0.1;  // in each run
  float repair_cost = 3;
  float discount = 0.95F;

  TWINBENCH_INLINE static State start(pomdp::Random<>& /*random*/) { return {.worn = false}; }

  TWINBENCH_INLINE pomdp::Outcome<> step(State& state, std::uint32_t action,
                                         pomdp::Random<>& random) const {
    if (action == inspect) {
      return {.observation = state.worn, .reward = -0.2F};
    }
    if (action == repair) {
      state.worn = false;
      return {.reward = -repair_cost};
    }
    const bool faulty = random.chance(state.worn ? 0.7 : 0.1);
    state.worn = state.worn || random.chance(wear);
    return {.observation = faulty, .reward = faulty ? -1.0F : 1.0F};
  }
};

static Machine make(const pomdp::Values& values) {
  return {.wear = values.real("wear"),
          .repair_cost = static_cast<float>(values.real("repair_cost"))};
}

// The model as the problems NAME (POMCP) and NAME_rollout, for twinbench to run.
TWINBENCH_PLUGIN(plugin, "machine", "1.0") {
  pomdp::add_problem<Machine>(
      plugin, {.name = "machine",
               .summary = "a machine that wears out unseen",
               .parameters = {sdk::real("wear", 0.1, "the chance in each run").range(0, 1),
                              sdk::real("repair_cost", 3, "a good part earns 1").range(0, 1e6)},
               .make = make,
               .action_names = {"run", "inspect", "repair"},
               .exploration = 4,
               .episodes = 8});
}
