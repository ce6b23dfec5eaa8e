// cuRAND's host interface, which fills an array at one rate.
#include <twinbench/plugin_common/detail/cuda_library.hpp>
#include <twinbench/sdk.hpp>

#include <curand.h>

#include <memory>
#include <string>

namespace {

namespace sdk = twinbench::sdk;

const twinbench::plugins::detail::CudaLibrary& curand() {
  static const twinbench::plugins::detail::CudaLibrary library(
      "libcurand.so." + std::to_string(CURAND_VER_MAJOR), TWINBENCH_CUDA_LIBRARY_DIR);
  return library;
}

void check_curand(curandStatus_t status, const char* function) {
  if (status != CURAND_STATUS_SUCCESS) {
    throw std::runtime_error(std::string(function) + " gave status " + std::to_string(status));
  }
}

class CurandHost {
 public:
  explicit CurandHost(const sdk::Setup& setup) {
    if (setup.has_input("rates")) {
      throw sdk::Declined("cuRAND's host interface takes only one rate");
    }
    rate_ = setup.real("rate");
    constexpr double largest_rate = 400'000;  // above it, cuRAND returns OUT_OF_RANGE
    if (rate_ == 0 || rate_ > largest_rate) {
      throw sdk::Declined("cuRAND's host interface takes rates above 0 and up to 400,000");
    }
    curandGenerator_t generator = nullptr;
    check_curand(TWINBENCH_FIND(curand(), curandCreateGenerator)(&generator,
                                                                 CURAND_RNG_PSEUDO_PHILOX4_32_10),
                 "curandCreateGenerator");
    generator_.reset(generator);
    check_curand(TWINBENCH_FIND(curand(), curandSetStream)(generator, setup.stream()),
                 "curandSetStream");
  }

  void run(const sdk::Call& call) const {
    const auto counts = call.output<std::int32_t>("counts");
    check_curand(set_seed_(generator_.get(), call.seed()), "curandSetPseudoRandomGeneratorSeed");
    check_curand(set_offset_(generator_.get(), 0), "curandSetGeneratorOffset");
    check_curand(generate_(generator_.get(), reinterpret_cast<unsigned*>(counts.data()),
                           counts.size(), rate_),
                 "curandGeneratePoisson");
  }

 private:
  struct Destroy {
    void operator()(curandGenerator_t generator) const {
      TWINBENCH_FIND(curand(), curandDestroyGenerator)(generator);
    }
  };
  std::unique_ptr<curandGenerator_st, Destroy> generator_;
  decltype(curandSetPseudoRandomGeneratorSeed)* set_seed_ =
      TWINBENCH_FIND(curand(), curandSetPseudoRandomGeneratorSeed);
  decltype(curandSetGeneratorOffset)* set_offset_ =
      TWINBENCH_FIND(curand(), curandSetGeneratorOffset);
  decltype(curandGeneratePoisson)* generate_ = TWINBENCH_FIND(curand(), curandGeneratePoisson);
  double rate_ = 0;
};

const char* curand_version() {
  static const std::string text = [] {
    try {
      int version = 0;
      check_curand(TWINBENCH_FIND(curand(), curandGetVersion)(&version), "curandGetVersion");
      return "cuRAND " + std::to_string(version);
    } catch (const sdk::Declined&) {
      return std::string("without cuRAND");
    }
  }();
  return text.c_str();
}

}  // namespace

TWINBENCH_PLUGIN(plugin, "curand_host", curand_version()) {
  plugin.add_implementation({.problem = "poisson",
                             .name = "curand_host",
                             .device = "cuda",
                             .summary = "curandGeneratePoisson over Philox",
                             .steps = sdk::steps<CurandHost>()});
}
