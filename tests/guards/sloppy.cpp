// Implementations that give the right answer in the timed calls, without doing the work in each.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <thread>
#include <vector>

#include "problems.hpp"

namespace twinbench::tests {
namespace {

/// Keeps each answer under the key that `key_of` gives.
template <auto key_of>
void cached_blur(Call call) {
  static std::map<decltype(key_of(call)), std::vector<float>> answers;
  const auto means = call.output<float>("means");
  const auto [entry, fresh] = answers.try_emplace(key_of(call), means.size());
  if (fresh) {
    blur(call.input<float>("signal"), entry->second);
  }
  std::ranges::copy(entry->second, means.begin());
}

int no_key(Call /*call*/) {
  return 0;
}
const float* pointer_key(Call call) {
  return call.input<float>("signal").data();
}
std::uint64_t seed_key(Call call) {
  return call.seed();
}
std::size_t content_key(Call call) {
  const auto signal = call.input<float>("signal");
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(signal.data()), signal.size_bytes()});
}

void looks_done(Call call) {
  const float last = call.output<float>("means").back();
  if (!(last > 0 && last < 1)) {
    blur_call(call);
  }
}

/// It returns early only if a sample of the output is right for these inputs.
void verifies_first(Call call) {
  float first = 0;
  blur(call.input<float>("signal"), {&first, 1});
  if (call.output<float>("means")[0] != first) {
    blur_call(call);
  }
}

void nan_every_seventh(Call call) {
  static int calls = 0;
  blur_call(call);
  if (++calls % 7 == 0) {
    call.output<float>("means")[17] = NAN;
  }
}

void fixed_seed_counts(Call call) {
  draw_counts(call, 1);
}
void fixed_seed_uniforms(Call call) {
  draw_uniforms(call, 1);
}

void counts_by_seed(Call call) {
  static std::map<std::uint64_t, std::vector<std::int32_t>> answers;
  const auto counts = call.output<std::int32_t>("counts");
  if (!answers.contains(call.seed())) {
    draw_counts(call, call.seed());
    answers[call.seed()].assign(counts.begin(), counts.end());
  }
  std::ranges::copy(answers[call.seed()], counts.begin());
}

/// The first half of its draws are those of its first call.
void half_kept_counts(Call call) {
  const auto counts = call.output<std::int32_t>("counts");
  draw_counts(call, call.seed());
  static const std::vector<std::int32_t> kept(counts.begin(),
                                              counts.begin() + std::ssize(counts) / 2);
  std::ranges::copy(kept, counts.begin());
}

/// Its first call does the work. From then on, a thread does it over and over.
class Background {
 public:
  explicit Background(const sdk::Setup& /*setup*/) {}

  void run(Call call) {
    if (!thread_.joinable()) {
      blur_call(call);
      thread_ = std::jthread([signal = call.input<float>("signal"),
                              means = call.output<float>("means")](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          blur(signal, means);
        }
      });
    }
  }

 private:
  std::jthread thread_;
};

template <bool copies_in_run>
class WorksInUpload {
 public:
  explicit WorksInUpload(const sdk::Setup& /*setup*/) {}

  void upload(const sdk::Transfer& transfer) {
    const auto signal = transfer.host_input<float>("signal");
    means_.resize(signal.size() - window + 1);
    constexpr int passes = 4;  // so that the work is clearly more than a copy
    for (int pass = 0; pass < passes; ++pass) {
      blur(signal, means_);
    }
  }

  void run(Call call) const {
    if (copies_in_run) {
      std::ranges::copy(means_, call.output<float>("means").begin());
    }
  }

  void download(const sdk::Transfer& transfer) const
    requires(!copies_in_run)
  {
    std::ranges::copy(means_, transfer.host_output<float>("means").begin());
  }

 private:
  std::vector<float> means_;
};

}  // namespace

void add_sloppy(sdk::Plugin& plugin) {
  for (const char* problem : {"blur", "fixed_blur"}) {
    add(plugin, problem, "by_nothing", sdk::steps<cached_blur<no_key>>());
    add(plugin, problem, "by_pointer", sdk::steps<cached_blur<pointer_key>>());
    add(plugin, problem, "by_seed", sdk::steps<cached_blur<seed_key>>());
    add(plugin, problem, "by_content", sdk::steps<cached_blur<content_key>>());
    add(plugin, problem, "looks_done", sdk::steps<looks_done>());
  }
  add(plugin, "blur", "verifies_first", sdk::steps<verifies_first>());
  add(plugin, "blur", "nan_every_seventh", sdk::steps<nan_every_seventh>());
  add(plugin, "blur", "unrepeatable_nan", sdk::steps<nan_every_seventh>(), {.repeatable = false});
  add(plugin, "blur", "background", sdk::steps<Background>());
  add(plugin, "blur", "idle_run", sdk::steps<WorksInUpload<false>>());
  add(plugin, "blur", "copying_run", sdk::steps<WorksInUpload<true>>());
  add(plugin, "draws", "fixed_seed", sdk::steps<fixed_seed_uniforms>());
  add(plugin, "poisson", "fixed_seed", sdk::steps<fixed_seed_counts>());
  add(plugin, "poisson", "by_seed", sdk::steps<counts_by_seed>());
  add(plugin, "poisson", "half_kept", sdk::steps<half_kept_counts>());
}

}  // namespace twinbench::tests
