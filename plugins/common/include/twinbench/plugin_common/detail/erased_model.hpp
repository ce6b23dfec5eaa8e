// A model as a problem's plugin holds it, without its type, and the parameter `precision` that
// chooses between a model in float and one in double.
#pragma once

#include <twinbench/common/detail/compiled_model.hpp>
#include <twinbench/plugin_common/values.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace twinbench::plugins::detail {

/// Calls `function` with a zero of the point's `precision`.
template <class Function>
decltype(auto) with_precision(const sdk::Arguments& point, const Function& function) {
  return point.text("precision") == "float" ? function(float{}) : function(double{});
}

template <class Kernels>
struct ErasedModel : twinbench::detail::CompiledModel<Kernels> {
  std::size_t bytes = 0;
  /// Builds the model for a point. It may throw `sdk::InvalidParameter`.
  std::function<std::shared_ptr<const void>(const Values&)> make{};
};

/// A model in one precision or in both. `Kernels` is a template over the type of its reals.
template <template <class> class Kernels>
class Precisions {
 public:
  /// `make(values)` returns a `Model`.
  template <class Model, class Make>
  void add(Make make) {
    using Own = Kernels<typename Model::Real>;
    std::get<ErasedModel<Own>>(models_) = {twinbench::detail::compiled_model<Own, Model>(),
                                           sizeof(Model),
                                           [make = std::move(make)](const Values& values) {
                                             return std::make_shared<const Model>(make(values));
                                           }};
  }

  template <class Real>
  [[nodiscard]] const ErasedModel<Kernels<Real>>& in() const {
    return std::get<ErasedModel<Kernels<Real>>>(models_);
  }

  [[nodiscard]] bool has_cuda() const {
    return in<float>().cuda != nullptr || in<double>().cuda != nullptr;
  }

  /// The parameter `precision`, whose default is `preferred` if the model has both.
  [[nodiscard]] sdk::Parameter parameter(const std::string& preferred,
                                         const std::string& help) const {
    std::vector<std::string> names{preferred, preferred == "float" ? "double" : "float"};
    std::erase_if(names, [&](const std::string& name) {
      return name == "float" ? !in<float>().make : !in<double>().make;
    });
    return sdk::choice("precision", names.at(0), names, help);
  }

 private:
  std::tuple<ErasedModel<Kernels<float>>, ErasedModel<Kernels<double>>> models_;
};

}  // namespace twinbench::plugins::detail
