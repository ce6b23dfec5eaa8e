// What a cubature problem needs of its integrand, with the type erased.
#pragma once

#include <twinbench/cubature/detail/solver.hpp>
#include <twinbench/plugin_common/detail/implementations.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace twinbench::cubature::detail {

/// An integrand or those of a batch, and their kernels.
struct Source : twinbench::detail::CompiledModel<Kernels> {
  std::shared_ptr<const void> integrand;  ///< the first
  int components;
  std::size_t members = 0;  ///< 0 if it is no batch
  std::size_t bytes_each = 0;

  [[nodiscard]] Integrands integrands() const { return {integrand.get(), bytes_each, members}; }
};

/// 0 if the point has neither `vary` nor `parameter_sets`.
std::size_t batch_size(const sdk::Arguments& point);

/// Calls `visit` with the point as it is for each of its `members`, or as it is if there are none.
void each_member(const sdk::Arguments& point, std::size_t members,
                 const std::function<void(const sdk::Arguments&)>& visit);

/// From `make(point)`, or if it `may_be_batch` and is one, from that of each member.
template <class Integrand, class Make>
Source source_of(const sdk::Arguments& point, bool may_be_batch, const Make& make,
                 const twinbench::detail::CompiledModel<Kernels>& kernels) {
  const auto all = std::make_shared<std::vector<Integrand>>();
  const std::size_t members = may_be_batch ? batch_size(point) : 0;
  each_member(point, members, [&](const sdk::Arguments& own) { all->push_back(make(own)); });
  return {kernels, {all, all->data()}, components_of<Integrand>, members, sizeof(Integrand)};
}

/// A source that is `for_device` need have only its kernels for the GPU, and any other only those
/// for the CPU.
using SourceFunction = std::function<Source(const sdk::Arguments& point, bool for_device)>;

/// A vector parameter with a number for each axis. Throws `sdk::InvalidParameter`.
std::vector<double> per_axis(const sdk::Arguments& point, const std::string& name, int dimensions);
Box box_of(const sdk::Arguments& point);
Options options_of(const sdk::Arguments& point);

void add_implementations(sdk::Plugin& plugin, const std::string& problem,
                         const SourceFunction& source, bool has_cuda,
                         std::vector<sdk::Parameter> own_parameters);

}  // namespace twinbench::cubature::detail
