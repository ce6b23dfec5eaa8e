// What the sloppy and the honest implementations share.
#pragma once

#include <twinbench/sdk.hpp>

#include <span>
#include <string>
#include <utility>

namespace twinbench::tests {

using Call = const sdk::Call&;

/// The values in each mean of the problem `blur`, whose signal follows the seed, and of
/// `fixed_blur`, whose signal is always the same.
inline constexpr int window = 32;

void blur(std::span<const float> signal, std::span<float> means);
void blur_call(Call call);

/// Fills the output of the problem `draws`, which does not say that it is random.
void draw_uniforms(Call call, std::uint64_t seed);

/// Fills the output of the shipped problem `poisson`.
void draw_counts(Call call, std::uint64_t seed);

inline void add(sdk::Plugin& plugin, const std::string& problem, const std::string& name,
                sdk::Steps steps, sdk::Implementation declared = {}) {
  declared.problem = problem;
  declared.name = name;
  declared.steps = std::move(steps);
  plugin.add_implementation(declared);
}

void add_sloppy(sdk::Plugin& plugin);
void add_honest(sdk::Plugin& plugin);
void add_kernels(sdk::Plugin& plugin);

}  // namespace twinbench::tests
