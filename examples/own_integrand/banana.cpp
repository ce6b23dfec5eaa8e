// A banana-shaped density on the plane, and its first moment, integrated together.
#include <twinbench/common/math.hpp>
#include <twinbench/cubature/plugin.hpp>

#include <array>
#include <cmath>
#include <numbers>

using namespace twinbench;

struct Banana {
  double bend = 0.5;

  // `Real` is double on the GPU, and a vector of doubles on the CPU.
  template <class Point>
  TWINBENCH_INLINE auto operator()(const Point& x) const {
    using Real = typename Point::Real;
    const Real across = x[1] - bend * x[0] * x[0];
    const Real density = twinbench::math::exp(-0.5 * (x[0] * x[0] + across * across));
    return std::array<Real, 2>{density, x[1] * density};
  }
};

static Banana make(const sdk::Arguments& point) {
  return {point.real("bend")};
}

// The integrand as a problem of the harness, with its implementations and checks.
TWINBENCH_PLUGIN(plugin, "banana", "1.0") {
  const cubature::Box plane = cubature::Box::cube(2, -HUGE_VAL, HUGE_VAL);
  const auto exact = [plane](const sdk::Arguments& point, const cubature::Box& box) {
    const double mass = 2 * std::numbers::pi;
    return box == plane ? std::vector{mass, mass * point.real("bend")} : std::vector<double>();
  };
  cubature::add_problem<Banana, make>(
      plugin, {.name = "banana",
               .summary = "The mass and first moment of a curved density",
               .box = plane,
               .parameters = {sdk::real("bend", 0.5, "its curvature").range(0.1, 2)},
               .exact = exact});
}
