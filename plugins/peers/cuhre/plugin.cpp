#include <cuba.h>

#include <limits>

#include "../cubature_peer.hpp"

namespace twinbench::peers {
namespace {

class CubaCuhre {
 public:
  explicit CubaCuhre(const sdk::Setup& setup) : integrand_(setup) {
    if (integrand_.dimensions() == 1) {
      throw sdk::Declined("it takes at least two dimensions");
    }
    if (integrand_.options.max_evaluations > std::numeric_limits<int>::max()) {
      throw sdk::Declined("it counts evaluations in 32 bits");
    }
    const int workers = 0;  // by default it forks a process for each core
    cubacores(&workers, &workers);
  }

  void run(const sdk::Call& call) {
    // By default it averages its estimates over time, and often stops short of the tolerance.
    constexpr int last_estimate_only = 4;
    constexpr int default_rule = 0;
    constexpr int points_in_a_call = 1 << 16;
    const cubature::Options& options = integrand_.options;
    int regions = 0;
    int evaluations = 0;
    int status = 0;
    double integral = 0;
    double error = 0;
    double probability = 0;
    // Its header asks for this cast from an integrand that takes many points.
    const auto function = reinterpret_cast<integrand_t>(reinterpret_cast<void (*)()>(evaluate));
    Cuhre(integrand_.dimensions(), 1, function, &integrand_, points_in_a_call, options.rtol,
          options.atol, last_estimate_only, 0, static_cast<int>(options.max_evaluations),
          default_rule, nullptr, nullptr, &regions, &evaluations, &status, &integral, &error,
          &probability);
    if (status < 0) {
      throw std::runtime_error("Cuhre failed with code " + std::to_string(status));
    }
    integrand_.report(call, integral, error, status == 0);
  }

 private:
  static int evaluate(const int* /*dimensions*/, const double* points, const int* /*components*/,
                      double* values, void* integrand, const int* count) {
    static_cast<CubeIntegrand*>(integrand)->evaluate(*count, points, values);
    return 0;
  }

  CubeIntegrand integrand_;
};

}  // namespace
}  // namespace twinbench::peers

TWINBENCH_PLUGIN(plugin, "cuhre", TWINBENCH_VERSION) {
  plugin.add_implementation({.problem = "cubature",
                             .name = "cuhre",
                             .summary = "Cuba's Cuhre with flags=4, on one thread",
                             .steps = twinbench::sdk::steps<twinbench::peers::CubaCuhre>(),
                             .knows = {"p"}});
}
