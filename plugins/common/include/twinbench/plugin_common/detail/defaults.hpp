// Parameters whose defaults depend on other defaults.
#pragma once

#include <twinbench/sdk.hpp>

#include <list>

namespace twinbench::plugins::detail {

/// A `sdk::Resolution` shows only what the spec gave. This also shows the defaults set so far.
class Defaults {
 public:
  explicit Defaults(const sdk::Resolution& point) : point_(point), call_(point.abi()) {
    for (const TwinbenchValue* const* given = call_.parameters; *given != nullptr; ++given) {
      values_.insert(values_.end() - 1, *given);
    }
    call_.parameters = values_.data();
  }

  Defaults(const Defaults&) = delete;
  Defaults& operator=(const Defaults&) = delete;

  [[nodiscard]] sdk::Arguments arguments() const { return sdk::Arguments(call_); }

  void set(const std::string& name, const sdk::Value& value) {
    point_.set_default(name, value);
    Kept& kept = kept_.emplace_back(Kept{name, value, {}});
    kept.abi = sdk::detail::to_abi(kept.name.c_str(), kept.value);
    // After any value from the spec, which is found first.
    values_.insert(values_.end() - 1, &kept.abi);
    call_.parameters = values_.data();
  }

 private:
  struct Kept {
    std::string name;
    sdk::Value value;
    TwinbenchValue abi;
  };

  const sdk::Resolution& point_;
  TwinbenchCall call_;
  std::vector<const TwinbenchValue*> values_{nullptr};
  std::list<Kept> kept_;
};

}  // namespace twinbench::plugins::detail
