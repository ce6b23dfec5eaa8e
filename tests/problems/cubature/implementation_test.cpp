// The implementations against each other and themselves.
#include <twinbench/common/trigonometry.hpp>

#include <random>

#include "integrators.hpp"
#include "model.hpp"

#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/cubature/device_integrator.hpp>
#endif

namespace twinbench::tests {
namespace {

struct Ridge {
  NamedIntegrand integrand =
      integrand_of(Member{Family::rotated_gaussian, {2, 3, 4, 5}, {0.2, 0.4, 0.6, 0.8}});
  Box box{{0, 0, -HUGE_VAL, 0}, {1, HUGE_VAL, HUGE_VAL, 1}};
};

bool same_bits(const Result& left, const Result& right) {
  return left.integral == right.integral && left.error == right.error &&
         left.evaluations == right.evaluations;
}

Result integrate_moments([[maybe_unused]] Where where, ScalarMoments moments,
                         const Options& options) {
#ifdef TWINBENCH_WITH_CUDA
  if (where == Where::cuda) {
    return cubature::DeviceIntegrator<ScalarMoments>(3, options).integrate(moments, Box::cube(3));
  }
#endif
  return cubature::integrate(moments, Box::cube(3), options, {1});
}

template <class Real>
void check_trigonometry() {
  std::mt19937_64 bits(4);
  long double worst = 0;
  for (int trial = 0; trial < 100'000; ++trial) {
    const double unit = static_cast<double>(bits() >> 11) * 0x1p-52 - 1;
    const double reach = std::pow(math::trigonometry_limit<Real>, trial % 11 / 5.0 - 1);
    // Every other argument is as near as can be to a zero of one of the two.
    const auto x =
        static_cast<Real>(trial % 2 == 0 ? unit * reach : std::trunc(unit * reach / 2) * M_PIl / 2);
    for (const auto& [ours, exact] : {std::pair(math::sin(x), sinl(x)), {math::cos(x), cosl(x)}}) {
      const Real size = std::abs(static_cast<Real>(exact));
      worst = std::max(worst, std::abs(ours - exact) / (std::nextafter(size, Real{2}) - size));
    }
  }
  CHECK(worst < 4);
  CHECK(std::isnan(math::cos(std::numeric_limits<Real>::infinity())));
}

}  // namespace

TEST_CASE("an integrand that leaves the domain of our logarithm does not converge") {
  CHECK(cubature::integrate(ShiftedLog{0.25}, Box::cube(1), {}, {1}).status == Status::non_finite);
  check_right(cubature::integrate(ShiftedLog{0}, Box::cube(1), {}, {1}), -1, {});
}

TEST_CASE("a seed is its first stream, and another stream gives other samples") {
  const Ridge ridge;
  cubature::Integrator<NamedIntegrand> vegas(4, {Method::vegas, 1e-2}, {1});
  const auto with = [&](auto random) {
    return vegas.integrate(ridge.integrand, ridge.box, random).integral[0];
  };
  CHECK(with(7) == with(RandomStream{7, 0}));
  CHECK(with(7) != with(RandomStream{7, 1}));
}

TEST_CASE("sine and cosine are good to 4 units in the last place") {
  check_trigonometry<float>();
  check_trigonometry<double>();
}

TEST_CASE("the CPU's bits depend on the seed but not on threads or instruction set") {
  const Ridge ridge;
  for (const Method method : all_methods) {
    const Options options{method, 1e-7, 0, 2'000'000};
    cubature::Integrator<NamedIntegrand> first(4, options, {1, InstructionSet::generic});
    const Result expected = first.integrate(ridge.integrand, ridge.box, 7);
    CHECK(expected.evaluations > 500'000);
    for (const InstructionSet set : instruction_sets) {
      if (is_supported(set) && set != InstructionSet::generic) {
        cubature::Integrator<NamedIntegrand> other(4, options, {2 + static_cast<int>(set), set});
        const Result reseeded = other.integrate(ridge.integrand, ridge.box, 8);
        CHECK((method == Method::automatic ||
               same_bits(reseeded, expected) == (method == Method::adaptive)));
        CHECK(same_bits(other.integrate(ridge.integrand, ridge.box, 7), expected));
      }
    }
  }
}

TEST_CASE("the reference takes the same points as the vectorised code") {
  const Ridge ridge;
  for (const Method method : all_methods) {
    const Options options{method, 1e-3};
    const Result plain =
        cubature::detail::reference_solver(
            {4, 1, options},
            cubature::detail::cpu_kernels<cubature::detail::Kernels, NamedIntegrand>(
                InstructionSet::generic)
                .plain)
            ->solve(&ridge.integrand, ridge.box, {});
    const Result fast = cubature::integrate(ridge.integrand, ridge.box, options, {1});
    CHECK(plain.converged());
    CHECK(plain.evaluations == fast.evaluations);
    CHECK(plain.integral[0] == Approx(fast.integral[0]).epsilon(1e-10));
  }
}

TEST_ON_EACH_DEVICE(components, "each component of a scalar integrand meets the tolerance") {
  const double root_pi = std::sqrt(M_PI);
  const std::array exact{1e200 / 8, root_pi / 40 * (std::erf(14.0) + std::erf(6.0)), 2e-200 / 3};
  for (const Method method : all_methods) {
    const Result result = integrate_moments(where, {}, {method, 1e-4});
    REQUIRE(result.converged());
    for (std::size_t component = 0; component < exact.size(); ++component) {
      CHECK(std::abs(result.integral[component] / exact[component] - 1) < 1e-4);
    }
  }
  const Result with_zeros = integrate_moments(where, {0}, {Method::adaptive, 1e-4});
  CHECK(with_zeros.status == Status::only_zeros);
  CHECK(std::abs(with_zeros.integral[1] / exact[1] - 1) < 1e-4);
}

#ifdef TWINBENCH_WITH_CUDA
TEST_CASE("the GPU repeats its bits and agrees with the CPU", "[gpu]") {
  require_gpu();
  const Ridge ridge;
  const CudaStream stream;
  for (const Method method : all_methods) {
    const Options options{method, 1e-5};
    const Result host = cubature::integrate(ridge.integrand, ridge.box, options);
    cubature::DeviceIntegrator<NamedIntegrand> gpu(4, options, stream.get());
    const Result first = gpu.integrate(ridge.integrand, ridge.box);
    check_right(first, host.integral[0], options);
    CHECK(gpu.integrate(ridge.integrand, Box::cube(4)).converged());
    CHECK(same_bits(gpu.integrate(ridge.integrand, ridge.box), first));
    const Result driven =
        cubature::detail::device_solver(
            {4, 1, options},
            cubature::detail::cuda_kernels<cubature::detail::Kernels, NamedIntegrand>().launcher,
            stream.get(), 50'001)
            ->solve(&ridge.integrand, ridge.box, {});
    CHECK(same_bits(driven, host));
  }
}

TEST_CASE("on the GPU the rule in 25 dimensions takes under 100 MB", "[gpu][alone]") {
  require_gpu();
  const auto free_bytes = [] {
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "asking for the free memory");
    return free;
  };
  const std::vector<double> ones(25, 1);
  const std::size_t before = free_bytes();
  cubature::DeviceIntegrator<NamedIntegrand> gpu(25, {Method::adaptive});
  check_right(gpu.integrate(integrand_of(Member{Family::beta, ones, ones}), Box::cube(25)), 1, {});
  CHECK(before - free_bytes() < 100'000'000);
}
#endif

}  // namespace twinbench::tests
