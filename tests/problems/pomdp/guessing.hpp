// A model over scalars with every kind of knowledge: a hidden number, to be read or named.
#pragma once

#include <twinbench/pomdp/model.hpp>

namespace twinbench::tests {

struct Guessing {
  enum Action : std::uint8_t { read, wait, stop };
  static constexpr int actions = 3;

  struct State {
    std::uint32_t number;
  };

  struct Summary {
    std::uint16_t readings = 0;
    bool waited = false;
  };

  std::uint32_t numbers = 4;
  float leaf = 0;
  float discount = 0.9F;

  TWINBENCH_INLINE State start(pomdp::Random<>& random) const { return {random.below(numbers)}; }

  TWINBENCH_INLINE static pomdp::Outcome<> step(State& state, std::uint32_t action,
                                                pomdp::Random<>& /*random*/) {
    return {action == read ? state.number : 0,
            action == stop ? static_cast<float>(state.number % 2) : -0.01F, action == stop};
  }

  TWINBENCH_INLINE static float likelihood(const State& state, std::uint32_t action,
                                           std::uint32_t observation) {
    return action != read || observation == state.number ? 1 : 0;
  }

  TWINBENCH_INLINE static void remember(Summary& summary, const State& /*state*/,
                                        std::uint32_t action, std::uint32_t /*observation*/) {
    summary = {static_cast<std::uint16_t>(summary.readings + (action == read ? 1 : 0)),
               summary.waited || action == wait};
  }

  /// It may stop only after two readings.
  TWINBENCH_INLINE static std::uint32_t preferred_actions(const State& /*state*/,
                                                          const Summary& summary) {
    return summary.readings < 2 ? 1U << read : 1U << wait | 1U << stop;
  }

  [[nodiscard]] TWINBENCH_INLINE float leaf_value(const State& /*state*/) const { return leaf; }
};

}  // namespace twinbench::tests
