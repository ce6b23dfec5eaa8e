// Runs the integrators on either device, so that one test serves both.
#pragma once

#include <twinbench/cubature/integrate.hpp>

#include <cmath>

#include "cubature/expression/program.hpp"
#include "cubature/families.hpp"
#include "support/catch.hpp"

#ifdef TWINBENCH_WITH_CUDA
#include "cubature/expression/device_program.hpp"
#include "support/gpu.hpp"
#endif
#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/cubature/device_integrator.hpp>
#endif

namespace twinbench::tests {

using cubature::Box;
using cubature::Method;
using cubature::Options;
using cubature::Result;
using cubature::Status;
using cubature_plugin::Family;
using cubature_plugin::Member;
using cubature_plugin::NamedIntegrand;

enum class Where : std::uint8_t { cpu, cuda };

inline constexpr std::array all_methods{Method::automatic, Method::adaptive, Method::vegas,
                                        Method::suave};

inline Result integrate_member([[maybe_unused]] Where where, const Member& member, const Box& box,
                               const Options& options, std::uint64_t seed = 0) {
  const NamedIntegrand integrand = integrand_of(member);
#ifdef TWINBENCH_WITH_CUDA
  if (where == Where::cuda) {
    return cubature::DeviceIntegrator<NamedIntegrand>(box.dimensions(), options)
        .integrate(integrand, box, seed);
  }
#endif
  // One thread, since the tests run side by side.
  return cubature::Integrator<NamedIntegrand>(box.dimensions(), options, {1})
      .integrate(integrand, box, seed);
}

inline Result integrate_text([[maybe_unused]] Where where, const std::string& text, const Box& box,
                             const Options& options) {
  const std::vector<double> ones(box.dimensions(), 1);
  const expression::Program program = compile(expression::parse(text), ones, ones);
  const cubature::detail::Plan plan{box.dimensions(), 1, options};
#ifdef TWINBENCH_WITH_CUDA
  if (where == Where::cuda) {
    const expression::DeviceProgram kernels(program);
    return device_solver(plan, expression::DeviceProgram::launch, nullptr)
        ->solve(&kernels, box, {});
  }
#endif
  return dispatch(default_instruction_set(), [&](auto set) {
    return cpu_solver(plan, expression::interpret<set()>, {1})->solve(&program, box, {});
  });
}

inline bool is_within(const Result& result, double exact, const Options& options) {
  return std::abs(result.integral[0] - exact) <=
         std::max(options.atol, options.rtol * std::abs(exact));
}

inline void check_right(const Result& result, double exact, const Options& options) {
  INFO(to_string(options.method) << " " << describe(result) << ": " << result.integral[0]
                                 << " against " << exact);
  CHECK((result.converged() && is_within(result, exact, options)));
}

}  // namespace twinbench::tests

#ifdef TWINBENCH_WITH_CUDA
#define TEST_ON_THE_GPU(function, name)    \
  TEST_CASE("on the GPU " name, "[gpu]") { \
    require_gpu();                         \
    function(Where::cuda);                 \
  }
#else
#define TEST_ON_THE_GPU(function, name)
#endif

/// Declares a test for each device. The body that follows sees `where`.
#define TEST_ON_EACH_DEVICE(function, name) \
  static void function(Where where);        \
  TEST_CASE(name) {                         \
    function(Where::cpu);                   \
  }                                         \
  TEST_ON_THE_GPU(function, name)           \
  static void function([[maybe_unused]] Where where)
