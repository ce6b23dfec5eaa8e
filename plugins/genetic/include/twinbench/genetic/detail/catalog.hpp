// All that the plugin needs of an objective, with its type erased.
#pragma once

#include <twinbench/genetic/detail/engine.hpp>
#include <twinbench/sdk.hpp>

#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace twinbench::genetic::detail {

template <class Real>
struct Kernels {
  HostCode<Real> (*host)(InstructionSet) = nullptr;  ///< null if this precision is not offered
  std::unique_ptr<Engine<Real>> (*device)(const Settings&, CUstream_st*, int) = nullptr;
  std::function<std::shared_ptr<const void>(const sdk::Arguments&)> make{};
};

struct Expected {
  double fitness;
  double tolerance;
};

using Oracle = std::function<Expected(std::span<const double> genome)>;

struct Catalog {
  std::string name{};
  std::string summary{};
  std::int32_t revision = 1;
  std::vector<sdk::Parameter> parameters{};
  Settings defaults{};
  bool fixed_dimensions = false;
  double largest_gene = std::numeric_limits<double>::infinity();
  double least_fitness = -std::numeric_limits<double>::infinity();
  std::tuple<Kernels<float>, Kernels<double>> kernels{};
  /// The objective written a second time. Without it the checks use the kernels.
  std::function<Oracle(const sdk::Arguments&)> oracle{};
};

void declare(sdk::Plugin& plugin, Catalog catalog);

Settings settings_of(const sdk::Arguments& point);

template <class Objective, class Make>
void add_kernels(Catalog& catalog, Make make) {
  require_objective<Objective>();
  auto& kernels = std::get<Kernels<typename Objective::Real>>(catalog.kernels);
  kernels.host = host_code<Objective>;
#ifdef TWINBENCH_WITH_CUDA
  kernels.device = [](const Settings& settings, CUstream_st* stream, int block_size) {
    return device_engine<typename Objective::Real>(device_code<Objective>(), settings, stream,
                                                   block_size);
  };
#endif
  kernels.make = [make = std::move(make)](const sdk::Arguments& point) {
    return std::make_shared<const Objective>(make(point));
  };
}

}  // namespace twinbench::genetic::detail
