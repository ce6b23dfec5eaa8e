// The problem `accumulate`: a geometric series for each element, summed term by term.
#include <twinbench/common/philox.hpp>
#include <twinbench/sdk.hpp>

#include "kernel.cuh"

namespace sdk = twinbench::sdk;

static void prepare(const sdk::Preparation& point) {
  twinbench::PhiloxEngine words({point.seed()}, 0);
  for (float& value : point.add_input<float>("x", {point.integer("length")})) {
    value = static_cast<float>(words()) * 0x1p-32F;
  }
  point.add_output<float>("y", {point.integer("length")});
}

static void closed_form(const sdk::Call& call) {
  const double factor = 1024 * (1 - std::pow(1 - 1.0 / 1024, call.integer("steps")));
  std::ranges::transform(call.input<float>("x"), call.output<float>("y").begin(),
                         [&](float x) { return static_cast<float>(x * factor); });
}

static void launch(const sdk::Call& call) {
  constexpr int flawed_chunk = 3;
  accumulate<<<call.integer("grid"), call.integer("block"), 0, call.stream()>>>(
      call.input<float>("x").data(), call.output<float>("y").data(), call.integer("length"),
      call.integer("steps"), call.integer("chunk"), flawed_chunk);
}

TWINBENCH_PLUGIN(plugin, "accumulate", "1") {
  plugin.add_problem({.name = "accumulate",
                      .parameters = {sdk::integer("length", 1 << 20, "elements"),
                                     sdk::integer("steps", 400, "terms of each series")},
                      .inputs = {{"x"}},
                      .outputs = {{"y"}},
                      .reference = "closed_form",
                      .rtol = 1e-3,
                      .prepare = prepare});
  plugin.add_implementation(
      {.problem = "accumulate", .name = "closed_form", .steps = sdk::steps<closed_form>()});
  plugin.add_implementation(
      {.problem = "accumulate",
       .name = "cuda",
       .device = "cuda",
       .settings = {sdk::integer("grid", 264, "blocks"), sdk::integer("block", 256, "threads"),
                    sdk::integer("chunk", 1, "neighbours for a thread")},
       .steps = sdk::steps<launch>()});
}
