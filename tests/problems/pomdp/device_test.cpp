// The GPU's classes are for plain C++ sources, so this is one.
#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/pomdp/device_pomcp.hpp>
#include <twinbench/pomdp/device_qmdp.hpp>
#include <twinbench/pomdp/device_rollout.hpp>
#include <twinbench/pomdp/pomcp.hpp>
#include <twinbench/pomdp/rollout.hpp>

#include "examples/own_pomdp/library/model.hpp"
#include "guessing.hpp"
#include "models.hpp"
#include "support/gpu.hpp"

namespace twinbench::tests {
namespace {

/// `copy` is `model` as the GPU sees it.
template <class Model>
void check_device_rollouts(const Model& model, const Model& copy,
                           const pomdp::Controller* controller = nullptr) {
  const DeviceArray<std::uint32_t> graph(std::span<const std::uint32_t>(
      controller != nullptr ? controller->graph : lead_by_two().graph));
  for (const std::uint32_t count : {1U, 33'001U}) {
    const int horizon = count == 1 ? 300 : 21;
    std::vector<float> expected(count);
    const pomdp::Totals totals =
        pomdp::rollout(model, controller != nullptr ? controller->policy() : pomdp::Policy{},
                       {count, horizon}, {5, 1}, expected);
    for (const int block_size : {0, 96}) {
      const DeviceArray<float> returns(count);
      const pomdp::DeviceRollout<Model> device({count, horizon}, {.block_size = block_size});
      CHECK(device.run(
                copy, controller != nullptr ? controller->policy_at(graph.data()) : pomdp::Policy{},
                {5, 1}, returns.span()) == totals);
      CHECK(returns.to_host() == expected);
    }
  }
}

template <class Model>
void check_device_episodes(const Model& model, const Model& copy) {
  const pomdp::Search first{.simulations = 60, .depth = 6, .exploration = 8, .particles = 37};
  const pomdp::Search second{.simulations = 9, .rollout_action = 1, .particles = 2};
  pomdp::Search third = first;
  third.parallel_simulations = 7;
  const pomdp::Search fourth{
      .simulations = 1500, .exploration = 8, .informed = false, .parallel_simulations = 300};
  const auto jobs = [&](const Model& own) {
    return std::vector<pomdp::Job<Model>>{{own, first}, {own, third}, {own, second}, {own, fourth}};
  };
  const pomdp::Batch batch{.episodes = 45, .horizon = 7, .traces = 40};
  const pomdp::Results expected = pomdp::Pomcp<Model>(jobs(model), batch).run({5, 1});
  for (const int block_size : {0, 32}) {
    pomdp::DevicePomcp<Model> device(jobs(copy), batch, {.block_size = block_size});
    CHECK(device.run({5, 1}) == expected);
    device.set_launch_seconds(0);  // so that it stops and goes on at every kind of place
    CHECK(device.run({5, 1}) == expected);
  }
}

}  // namespace

TEST_CASE("the GPU gives the CPU's bits for every model and policy", "[gpu]") {
  require_gpu();
  const pomdp::Controller far = check_from_afar();
  const pomdp::Controller lead = lead_by_two();
  check_device_rollouts(pomdp::Tiger(), pomdp::Tiger(), &lead);
  check_device_rollouts(pomdp::RockSample(), pomdp::RockSample());
  check_device_rollouts(pomdp::RockSample(), pomdp::RockSample(), &far);
  check_device_rollouts(Machine(), Machine());
  check_device_episodes(pomdp::Tiger(), pomdp::Tiger());
  check_device_episodes(pomdp::RockSample(), pomdp::RockSample());
  check_device_episodes(Machine(), Machine());
  check_device_episodes(Guessing{.leaf = 3}, Guessing{.leaf = 3});
  for (const pomdp::SparseModel& model : {pomdp::parse_pomdp(corridor_text()), wide_model()}) {
    const pomdp::Qmdp policy(model, 9);
    const pomdp::Tables& tables = policy.tables();
    const DeviceArray<std::uint32_t> words(tables.words());
    check_device_rollouts(tables.model(), tables.model_at(words.data()));
    check_device_episodes(tables.model(), tables.model_at(words.data()));
    CHECK(pomdp::DeviceQmdp(policy, {1001, 9}).run({5}) == pomdp::rollout(policy, {1001, 9}, {5}));
  }
}

TEST_CASE("rollouts that take several launches have the CPU's bits", "[gpu]") {
  require_gpu();
  const pomdp::Episodes episodes{600'000, 16'000};
  const pomdp::RockSample rover({.start = {6, 3}});
  CHECK(pomdp::DeviceRollout<pomdp::RockSample>(episodes).run(rover, {}, {1}) ==
        pomdp::rollout(rover, {}, episodes, {1}));
}

TEST_CASE("a batch larger than its memory runs in waves, with the same bits", "[gpu]") {
  require_gpu();
  const std::vector<pomdp::Job<pomdp::RockSample>> jobs(
      3, {pomdp::RockSample({.start = {5, 4}}), {.simulations = 20, .depth = 4, .particles = 16}});
  const pomdp::Batch batch{.episodes = 10'000, .horizon = 5, .traces = 10};
  const pomdp::DevicePomcp device(jobs, batch, {}, std::size_t{40} << 20);
  CHECK(device.resident_episodes() < batch.episodes);
  CHECK(device.run({1}) == pomdp::Pomcp(jobs, batch).run({1}));
  CHECK_THROWS_WITH(pomdp::DevicePomcp(jobs, batch, {}, 100), mentions("one episode needs"));
  CHECK_THROWS_WITH(pomdp::DevicePomcp(jobs, batch, {.block_size = 48}),
                    mentions("multiple of 32"));
}

}  // namespace twinbench::tests
#endif
