// Turns a model into a problem of its own, with the parameters, outputs, checks and implementations
// of `particle_filter`. Its answers are checked against a plain filter in double.
#pragma once

#include <twinbench/particle_filter/detail/family.hpp>
#include <twinbench/plugin_common/values.hpp>
#include <twinbench/sdk.hpp>

#include <functional>
#include <string>
#include <vector>

namespace twinbench::particle_filter {

template <class Model>
struct Description {
  std::string name{};
  std::string summary{};
  std::int32_t revision = 1;
  /// The model's own. A batch may vary each that is an integer or a real.
  std::vector<sdk::Parameter> parameters{};
  /// It may throw `sdk::InvalidParameter`.
  std::function<Model(const Values&)> make{};
};

/// A spec can ask for simulated data if the model also has
/// `Real observe(const State<Real, N>&, Random<Real>&) const`.
template <class Model>
void add_problem(sdk::Plugin& plugin, const Description<Model>& description) {
  detail::Family family{.name = description.name, .parameters = description.parameters};
  detail::add_model<Model>(family, description.make);
  if constexpr (detail::Observable<Model>) {
    family.simulate = detail::simulator<Model>(description.make);
  }
  detail::declare(plugin, {description.name, description.summary, description.revision, {family}});
}

}  // namespace twinbench::particle_filter
