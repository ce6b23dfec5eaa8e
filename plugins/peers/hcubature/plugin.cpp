#include <cubature.h>

#include "../cubature_peer.hpp"

namespace twinbench::peers {
namespace {

class Hcubature {
 public:
  explicit Hcubature(const sdk::Setup& setup) : integrand_(setup) {}

  void run(const sdk::Call& call) {
    const cubature::Options& options = integrand_.options;
    const cubature::Box cube = cubature::Box::cube(integrand_.dimensions());
    double integral = 0;
    double error = 0;
    if (hcubature_v(1, evaluate, &integrand_, cube.dimensions(), cube.lower.data(),
                    cube.upper.data(), options.max_evaluations, options.atol, options.rtol,
                    ERROR_INDIVIDUAL, &integral, &error) != 0) {
      throw std::runtime_error("hcubature failed, as it does when out of memory");
    }
    // It has no status, so its own estimate says whether it stopped for its budget.
    integrand_.report(call, integral, error,
                      error <= std::max(options.atol, options.rtol * std::abs(integral)));
  }

 private:
  static int evaluate(unsigned /*dimensions*/, std::size_t count, const double* points,
                      void* integrand, unsigned /*components*/, double* values) {
    static_cast<CubeIntegrand*>(integrand)->evaluate(count, points, values);
    return 0;
  }

  CubeIntegrand integrand_;
};

}  // namespace
}  // namespace twinbench::peers

TWINBENCH_PLUGIN(plugin, "hcubature", TWINBENCH_VERSION) {
  plugin.add_implementation({.problem = "cubature",
                             .name = "hcubature",
                             .summary = "Johnson's hcubature_v: a rule of degree 7, on one thread",
                             .steps = twinbench::sdk::steps<twinbench::peers::Hcubature>(),
                             .knows = {"p"}});
}
