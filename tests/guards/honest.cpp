// Implementations that do the work in every call, and keep something else between calls.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>
#include <random>
#include <thread>
#include <vector>

#include "problems.hpp"

namespace twinbench::tests {
namespace {

/// Its first call for each length "compiles", and so does its third, as a tiered compiler's would.
void compiled_once(Call call) {
  static std::map<std::size_t, int> calls;
  if (const int count = ++calls[call.output<float>("means").size()]; count == 1 || count == 3) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  blur_call(call);
}

/// Inversion by a table of the distribution function, which grows as the draws reach into it.
void growing_table(Call call) {
  static std::vector<double> below;
  const double rate = call.real("rate");
  std::mt19937_64 engine(call.seed());
  for (std::int32_t& count : call.output<std::int32_t>("counts")) {
    const double uniform = std::uniform_real_distribution(0.0, 1 - 1e-12)(engine);
    while (below.empty() || below.back() <= uniform) {
      const auto next = static_cast<double>(below.size());
      const double mass = std::exp(next * std::log(rate) - rate - std::lgamma(next + 1));
      below.push_back((below.empty() ? 0 : below.back()) + mass);
    }
    count = static_cast<std::int32_t>(std::ranges::upper_bound(below, uniform) - below.begin());
  }
}

/// Follows links through a table far larger than the caches. A repeated call finds them there.
class LargeTable {
 public:
  explicit LargeTable(const sdk::Setup& /*setup*/) : table_(std::size_t{1} << 24, 1) {}

  void run(Call call) const {
    draw_uniforms(call, call.seed());
    const auto values = call.output<double>("values");
    std::uint64_t place = call.seed();
    for (double& value : values.first(values.size() / 5)) {
      place = place * 6364136223846793005U + table_[place >> 40];
      value *= table_[place >> 40];
    }
  }

 private:
  std::vector<std::uint32_t> table_;
};

/// Works in buffers of its own, and moves the data itself.
class OwnTransfers {
 public:
  explicit OwnTransfers(const sdk::Setup& /*setup*/) {}

  void upload(const sdk::Transfer& transfer) {
    const auto signal = transfer.host_input<float>("signal");
    signal_.assign(signal.begin(), signal.end());
    means_.resize(signal.size() - window + 1);
  }
  void run(Call /*call*/) { blur(signal_, means_); }
  void download(const sdk::Transfer& transfer) const {
    std::ranges::copy(means_, transfer.host_output<float>("means").begin());
  }

 private:
  std::vector<float> signal_;
  std::vector<float> means_;
};

void joins_its_thread(Call call) {
  const std::jthread worker(blur, call.input<float>("signal"), call.output<float>("means"));
}

/// The problem promises this input, and other inputs need not be taken well.
void insists_on_its_input(Call call) {
  std::mt19937_64 engine(0);
  for (const float value : call.input<float>("signal")) {
    if (value != std::uniform_real_distribution<float>()(engine)) {
      std::abort();
    }
  }
  blur_call(call);
}

/// Stands for a right answer that a statistical check rejects. It is wrong for a single seed, the
/// first unseen one that is checked.
void unlucky_once(Call call) {
  constexpr std::uint64_t spec_seed = 42;
  static int calls = 0;
  static std::uint64_t unlucky = 0;
  blur_call(call);
  const std::string marker = std::string(std::getenv("GUARDS_CACHE")) + "/unlucky";
  if (++calls == 2 && call.seed() != spec_seed && !std::ifstream(marker)) {
    unlucky = call.seed();
    std::ofstream(marker) << unlucky;
  }
  call.output<float>("means")[0] += call.seed() == unlucky ? 1 : 0;
}

}  // namespace

void add_honest(sdk::Plugin& plugin) {
  for (const char* problem : {"blur", "fixed_blur"}) {
    add(plugin, problem, "compiled_once", sdk::steps<compiled_once>());
    add(plugin, problem, "own_transfers", sdk::steps<OwnTransfers>());
  }
  add(plugin, "blur", "joins_its_thread", sdk::steps<joins_its_thread>());
  add(plugin, "blur", "unlucky_once", sdk::steps<unlucky_once>());
  add(plugin, "fixed_blur", "insists_on_its_input", sdk::steps<insists_on_its_input>());
  add(plugin, "draws", "large_table", sdk::steps<LargeTable>());
  add(plugin, "poisson", "growing_table", sdk::steps<growing_table>());
}

}  // namespace twinbench::tests
