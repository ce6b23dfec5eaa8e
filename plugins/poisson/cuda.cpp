// The implementation on the GPU.
#include <twinbench/poisson/device_sampler.hpp>
#include <twinbench/poisson/device_table.hpp>

#include <functional>

#include "parts.hpp"
#include "point.hpp"

namespace twinbench::poisson_plugin {
namespace {

class Cuda {
 public:
  explicit Cuda(const sdk::Setup& setup) try {
    const CudaOptions options{setup.stream(), setup.has("block_size")
                                                  ? static_cast<int>(setup.integer("block_size"))
                                                  : 0};
    const std::optional<poisson::Method> method = method_of(setup);
    const std::int64_t block_size =
        method ? with_precision(
                     setup,
                     [&]<class Real>(Real /*zero*/) { return use_sampler<Real>(*method, options); })
               : table_.emplace(poisson::Table(setup.real("rate")), options).block_size();
    setup.resolve_setting("block_size", block_size);
  } catch (const std::invalid_argument& refusal) {
    throw sdk::Declined(refusal.what());
  }

  void run(const sdk::Call& call) const {
    if (table_) {
      table_->sample({call.seed()}, call.output<std::int32_t>("counts"));
    } else {
      launch_sampler_(call);
    }
  }

 private:
  template <class Real>
  int use_sampler(poisson::Method method, const CudaOptions& options) {
    const poisson::DeviceSampler<Real> sampler(method, options);
    launch_sampler_ = [sampler](const sdk::Call& call) {
      sampler.sample(rates_of<Real>(call), {call.seed()}, call.output<std::int32_t>("counts"));
    };
    return sampler.block_size();
  }

  std::optional<poisson::DeviceTable> table_;
  std::function<void(const sdk::Call&)> launch_sampler_;
};

}  // namespace

sdk::Steps cuda_steps() {
  return sdk::steps<Cuda>();
}

}  // namespace twinbench::poisson_plugin
