// Many integrands in one call.
#include <numbers>

#include "integrators.hpp"
#include "model.hpp"

namespace twinbench::tests {
namespace {

using cubature::BatchResult;

template <class Integrand>
BatchResult integrate_all([[maybe_unused]] Where where, const std::vector<Integrand>& integrands,
                          const Box& box, const Options& options) {
#ifdef TWINBENCH_WITH_CUDA
  if (where == Where::cuda) {
    return cubature::DeviceBatchIntegrator<Integrand>(box.dimensions(), options)
        .integrate(integrands, box);
  }
#endif
  return cubature::BatchIntegrator<Integrand>(box.dimensions(), options, {2})
      .integrate(integrands, box);
}

std::vector<Member> steeper_and_steeper(Family family, int dimensions, int count) {
  std::vector<Member> members;
  members.reserve(count);
  for (int index = 0; index < count; ++index) {
    members.push_back({family, std::vector<double>(dimensions, 1 + 9.0 * index / count),
                       std::vector<double>(dimensions, 0.3)});
  }
  return members;
}

std::vector<NamedIntegrand> integrands_of(const std::vector<Member>& members) {
  std::vector<NamedIntegrand> integrands;
  std::ranges::transform(members, std::back_inserter(integrands), cubature_plugin::integrand_of);
  return integrands;
}

}  // namespace

TEST_ON_EACH_DEVICE(small_members, "each small member of a batch meets the tolerance in its slot") {
  for (const auto& [family, box] : {std::pair(Family::gaussian, Box::cube(1, 1, 0)),
                                    {Family::c0, Box::cube(1)},
                                    {Family::gaussian, Box::cube(1, -HUGE_VAL, HUGE_VAL)},
                                    {Family::product_peak, Box::cube(2)},
                                    {Family::gaussian, Box::cube(3)}}) {
    // Little memory, so that the GPU takes the batch in waves.
    const Options options{.rtol = 1e-6, .max_memory = 1 << 21};
    const std::vector<Member> members =
        steeper_and_steeper(family, box.dimensions(), box.dimensions() == 1 ? 300 : 11);
    const BatchResult all = integrate_all(where, integrands_of(members), box, options);
    CHECK(all.hard.empty());
    for (std::size_t member = 0; member < members.size(); ++member) {
      check_right(all[member], exact_integral(members[member], box).value(), options);
    }
  }
}

TEST_ON_EACH_DEVICE(hard_members, "a hard or invalid member spoils no other") {
  const std::vector<ShiftedLog> logs{{-1}, {0.25}, {0}, {-1}};
  const Options options{.rtol = 1e-9};
  const BatchResult all = integrate_all(where, logs, Box::cube(1), options);
  check_right(all[0], 2 * std::numbers::ln2 - 1, options);
  CHECK(all.status[1] == Status::non_finite);
  CHECK(all[1].where.at(0) <= 0.25);
  check_right(all[2], -1, options);
  CHECK(all.integral[3] == all.integral[0]);
}

TEST_ON_EACH_DEVICE(odd_member, "one member of a batch may have a far mode or a singular end") {
  std::vector<TwoModes> modes(9, {1});
  modes[2].apart = 120;
  const BatchResult all = integrate_all(where, modes, Box::cube(1, -HUGE_VAL, HUGE_VAL), {});
  CHECK(all.hard.size() == 1);
  for (std::size_t member = 0; member < modes.size(); ++member) {
    check_right(all[member], 2 * std::sqrt(std::numbers::pi), {});
  }
  const std::vector<Member> betas{{Family::beta, {1}, {1}, 0.01, 1},
                                  {Family::beta, {1}, {1}, 1, 0.1}};
  const BatchResult ends = integrate_all(where, integrands_of(betas), Box::cube(1), {});
  check_right(ends[0], 1, {});
  check_right(ends[1], 1, {});
}

TEST_ON_EACH_DEVICE(member_components, "each member has all its components") {
  const Options options{.rtol = 1e-4};
  const BatchResult all = integrate_all<ScalarMoments>(where, {{1}, {3}}, Box::cube(3), options);
  REQUIRE(all.integral.size() == 6);
  CHECK(all[1].integral[0] == Approx(1e200 / 8).epsilon(1e-4));
  CHECK(all[1].integral[2] == Approx(2).epsilon(1e-4));
  CHECK(integrate_all<ScalarMoments>(where, {}, Box::cube(3), options).status.empty());
}

TEST_CASE("a batch's bits depend neither on threads nor on instruction set") {
  const auto integrands = integrands_of(steeper_and_steeper(Family::c0, 2, 40));
  const auto with = [&](CpuOptions cpu) {
    return cubature::BatchIntegrator<NamedIntegrand>(2, {.rtol = 1e-5}, cpu)
        .integrate(integrands, Box::cube(2))
        .integral;
  };
  CHECK(with({1, InstructionSet::generic}) == with({3}));
}

}  // namespace twinbench::tests
