// The implementation on the GPU.
#include <twinbench/poisson/device_sampler.hpp>
#include <twinbench/poisson/device_table.hpp>

#include "parts.hpp"
#include "point.hpp"

namespace twinbench::poisson_plugin {

plugins::detail::Run set_up_cuda(const sdk::Setup& setup) {
  const std::optional<poisson::Method> method = method_of(setup);
  if (!method) {
    const auto table = plugins::detail::set_up_device(setup, [&](const CudaOptions& options) {
      return std::make_shared<poisson::DeviceTable>(poisson::Table(setup.real("rate")), options);
    });
    return [table](const sdk::Call& call) {
      table->sample({call.seed()}, call.output<std::int32_t>("counts"));
    };
  }
  return with_precision(setup, [&]<class Real>(Real /*zero*/) -> plugins::detail::Run {
    const auto sampler = plugins::detail::set_up_device(setup, [&](const CudaOptions& options) {
      return std::make_shared<poisson::DeviceSampler<Real>>(*method, options);
    });
    return [sampler](const sdk::Call& call) {
      sampler->sample(rates_of<Real>(call), {call.seed()}, call.output<std::int32_t>("counts"));
    };
  });
}

}  // namespace twinbench::poisson_plugin
