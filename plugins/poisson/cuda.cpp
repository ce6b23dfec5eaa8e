// The implementation on the GPU.
#include <twinbench/poisson/device_table.hpp>

#include "parts.hpp"

namespace twinbench::poisson_plugin {
namespace {

class Cuda {
 public:
  explicit Cuda(const sdk::Setup& setup) try
      : table_(poisson::Table(setup.real("rate")),
               {setup.stream(), static_cast<int>(setup.integer("block_size"))}) {
  } catch (const std::invalid_argument& refusal) {
    throw sdk::Declined(refusal.what());
  }

  void run(const sdk::Call& call) const {
    table_.sample({call.seed()}, call.output<std::int32_t>("counts"));
  }

 private:
  poisson::DeviceTable table_;
};

}  // namespace

sdk::Steps cuda_steps() {
  return sdk::steps<Cuda>();
}

}  // namespace twinbench::poisson_plugin
