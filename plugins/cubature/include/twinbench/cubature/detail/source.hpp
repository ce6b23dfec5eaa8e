// What a cubature problem needs of its integrand, with the type erased.
#pragma once

#include <twinbench/cubature/detail/solver.hpp>
#include <twinbench/plugin_common/detail/implementations.hpp>

#include <memory>
#include <string>
#include <vector>

namespace twinbench::cubature::detail {

/// An integrand, and its kernels.
struct Source : twinbench::detail::CompiledModel<Kernels> {
  std::shared_ptr<const void> integrand;
  int components;
};

template <class Integrand>
Source source_of(const Integrand& integrand) {
  return {twinbench::detail::compiled_model<Kernels, Integrand>(),
          std::make_shared<Integrand>(integrand), components_of<Integrand>};
}

/// A source that is `for_device` need have only its kernels for the GPU, and any other only those
/// for the CPU.
using SourceFunction = Source (*)(const sdk::Arguments& point, bool for_device);

/// A vector parameter with a number for each axis. Throws `sdk::InvalidParameter`.
std::vector<double> per_axis(const sdk::Arguments& point, const std::string& name, int dimensions);
Box box_of(const sdk::Arguments& point);
Options options_of(const sdk::Arguments& point);

void add_implementations(sdk::Plugin& plugin, const std::string& problem, SourceFunction source,
                         bool has_cuda, std::vector<sdk::Parameter> own_parameters);

}  // namespace twinbench::cubature::detail
