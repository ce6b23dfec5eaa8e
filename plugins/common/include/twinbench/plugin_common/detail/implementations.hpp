// The implementations `reference`, `cpu` and `cuda`, which every shipped problem has.
#pragma once

#include <twinbench/common/cuda_options.hpp>
#include <twinbench/plugin_common/cpu_settings.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::plugins::detail {

enum class Backend : std::uint8_t { reference, cpu, cuda };

/// A setup. It is done again when only parameters of the model change, and then what is costly to
/// make can be kept.
class Start : public sdk::Setup {
 public:
  Start(const sdk::Setup& setup, std::shared_ptr<void>& kept) : Setup(setup), kept_(kept) {}

  /// Gives the shared pointer that `make()` gave the last time, if `refresh` of what it points to
  /// returns true, and otherwise a new one.
  template <class Make, class Refresh>
  auto keep(const Make& make, const Refresh& refresh) const {
    using Kept = typename decltype(make())::element_type;
    if (!kept_ || !refresh(*static_cast<Kept*>(kept_.get()))) {
      kept_ = make();
    }
    return std::static_pointer_cast<Kept>(kept_);
  }

  template <class Make>
  auto keep(const Make& make) const {
    return keep(make, [](const auto& /*kept*/) { return true; });
  }

 private:
  std::shared_ptr<void>& kept_;
};

/// An implementation's `run`, and the setup that makes it. If a setup throws
/// `std::invalid_argument`, as the libraries do for what cannot work, the case is declined.
using Run = std::function<void(const sdk::Call&)>;
using SetUp = std::function<Run(const Start&, Backend)>;

#ifdef TWINBENCH_WITH_CUDA
constexpr bool built_with_cuda = true;
#else
constexpr bool built_with_cuda = false;
#endif

struct Implementations {
  std::string problem;
  SetUp set_up;
  bool has_cuda = false;
  std::string reference_summary = "plain loops on one thread";
  std::string cpu_summary = "SIMD and threads";
  std::string cuda_summary;
  std::vector<sdk::Parameter> cuda_settings{sdk::block_size(sdk::no_default)};
  bool same_bits = true;  ///< otherwise only `cpu` must give its own bits at any settings
  std::vector<sdk::Parameter> model_parameters{};  ///< which may change while a `Start` keeps
};

void add_implementations(sdk::Plugin& plugin, const Implementations& own);

/// Adds one more implementation, which is set up as `backend` is.
void add_backend(sdk::Plugin& plugin, const Implementations& own, Backend backend,
                 sdk::Implementation declared);

/// Gives `make(options)`, a pointer to something that works on the GPU, and records the block size
/// that it has chosen.
template <class Make>
auto set_up_device(const sdk::Setup& setup, const Make& make) {
  const auto wanted = static_cast<int>(setup.has("block_size") ? setup.integer("block_size") : 0);
  auto work = make(CudaOptions{setup.stream(), wanted});
  setup.resolve_setting("block_size", std::int64_t{work->block_size()});
  return work;
}

/// An output that only some points have; empty at the others.
template <class Element>
std::span<Element> output_if_any(const sdk::Call& call, std::string_view name) {
  return call.has_output(name) ? call.output<Element>(name) : std::span<Element>{};
}

}  // namespace twinbench::plugins::detail
