// Small models and controllers that several tests use.
#pragma once

#include <twinbench/pomdp/read.hpp>

#include <string>

#include <fmt/format.h>
#include "support/program.hpp"

namespace twinbench::tests {

inline constexpr const char* tiger_text = R"(discount: 0.95
values: reward
states: left right
actions: listen open_left open_right
observations: left right
T: listen identity
T: open_left uniform
T: open_right uniform
O: * uniform
O: listen
0.85 0.15
0.15 0.85
R: listen : * : * : * -1
R: open_left : * : * : * 10
R: open_right : * : * : * 10
R: open_left : left : * : * -100
R: open_right : right : * : * -100
)";

/// It has rewards that depend on the observation, rows of several lengths, and a final state.
inline std::string corridor_text() {
  return harness::read_system_file(fixture("corridor.pomdp"));
}

/// On Tiger: listen until one side leads by 2, and open the other door.
inline pomdp::Controller lead_by_two() {
  return pomdp::parse_policy_graph("0 0 1 2\n1 0 3 0\n2 0 0 4\n3 2 0 0\n4 1 0 0\n", 3, 2)
      .controller;
}

/// On RockSample(7,8): check the rock six cells to the east, sample it if it looks good, and leave.
inline pomdp::Controller check_from_afar() {
  pomdp::Controller controller{.observations = 3, .graph = {8, 0, 2, 1, 1, 1, 1, 1}};
  for (std::uint32_t next = 3; next <= 8; ++next) {
    controller.graph.insert(controller.graph.end(), {1, next, next, next});
  }
  controller.graph.insert(controller.graph.end(), {4, 1, 1, 1});
  return controller;
}

/// A model of many actions and observations, so that no vector holds all of a node's edges.
inline pomdp::SparseModel wide_model() {
  std::string text =
      "discount: 0.8 states: 3 actions: 37 observations: 50 T: * uniform O: * uniform O: * : 1 : * "
      "0 O: * : 1 : 49 1";
  for (int action = 0; action < 37; ++action) {
    text += " R: " + std::to_string(action) + " : " + std::to_string(action % 3) + " : * : * " +
            std::to_string(action * 7 % 37);
  }
  return pomdp::parse_pomdp(text);
}

/// A ring of states, around which the agent is blown at random. It sees where it is.
inline std::string seen_ring_text(int states) {
  std::string text = fmt::format(
      "discount: 0.95 states: {0} actions: 2 observations: {0} O: * identity R: * : * : 0 : * 1\n",
      states);
  for (int state = 0; state < states; ++state) {
    text += fmt::format("T: 0 : {0} : {1} 0.9 T: 0 : {0} : {2} 0.1 T: 1 : {0} : {0} 1\n", state,
                        (state + 1) % states, (state * 7 + 4) % states);
  }
  return text;
}

}  // namespace twinbench::tests
