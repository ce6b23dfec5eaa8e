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
  Timing timing{};                 ///< for a timed model
  std::int64_t particles = 16384;  ///< by default
};

namespace detail {

template <class Model, class Make>
Family family_for(const auto& description, const Make& make) {
  Family family{
      .name = description.name, .parameters = description.parameters, .timing = description.timing};
  add_model<Model>(family, make);
  if constexpr (Observable<Model>) {
    family.simulate = simulator<Model>(make);
  }
  return family;
}

void declare_family(sdk::Plugin& plugin, const auto& description, const Family& family) {
  declare(plugin, {description.name,
                   description.summary,
                   description.revision,
                   {family},
                   description.particles});
}

}  // namespace detail

/// If the model has `observe`, a spec that gives no data gets simulated ones.
template <class Model>
void add_problem(sdk::Plugin& plugin, const Description<Model>& description) {
  detail::declare_family(plugin, description,
                         detail::family_for<Model>(description, description.make));
}

/// For a model that is a template over its `Real`, and has a constructor from `Values` in place of
/// `make`. It then has both precisions.
template <template <class> class Model>
void add_problem(sdk::Plugin& plugin, const Description<Model<float>>& description) {
  detail::Family family = detail::family_for<Model<double>>(
      description, [](const Values& values) { return Model<double>(values); });
  detail::add_model<Model<float>>(family,
                                  [](const Values& values) { return Model<float>(values); });
  detail::declare_family(plugin, description, family);
}

}  // namespace twinbench::particle_filter
