// An episode's belief in its plain form, with the bits of belief.hpp.
#pragma once

#include <twinbench/pomdp/detail/belief.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace twinbench::pomdp::detail {

template <class Model>
class PlainBelief {
 public:
  using State = StateOf<Model>;

  PlainBelief(const Model& model, std::uint32_t wanted, const MoveWords& draws)
      : model_(model), wanted_(wanted), exact_(prior(model)) {
    for (std::uint32_t particle = 0; particle < wanted; ++particle) {
      Random<> random(draws.stream.seed, draws.at(Purpose::first_belief, particle));
      particles.push_back(model.start(random));
    }
  }

  /// Returns false if it rules the observation out, which is then ignored.
  bool observe(std::uint32_t action, std::uint32_t observation, const MoveWords& draws) {
    for (std::uint32_t attempt = 0; attempt < attempts; ++attempt) {
      if (update(action, observation, attempt, draws)) {
        return true;
      }
    }
    update(action, std::nullopt, attempts, draws);
    return false;
  }

  std::vector<State> particles;

 private:
  static constexpr std::uint32_t attempts = HasLikelihood<Model> ? tries_per_particle : 1;

  static auto prior([[maybe_unused]] const Model& model) {
    if constexpr (KeepsBelief<Model>) {
      return model.prior();
    } else if constexpr (Tabular<Model>) {
      return std::vector<float>(model.start_weights(), model.start_weights() + model.states);
    } else {
      return false;
    }
  }

  Outcome<> step(State& state, std::uint32_t action, std::uint32_t position,
                 const MoveWords& draws) const {
    StepWords<Model> supply(draws.stream.seed, draws.at(Purpose::belief, position));
    supply.advance(0);
    Random<> random = supply.for_model();
    return model_.step(state, action, random);
  }

  bool update(std::uint32_t action, std::optional<std::uint32_t> observation,
              [[maybe_unused]] std::uint32_t attempt, const MoveWords& draws) {
    std::vector<State> next;
    if constexpr (KeepsBelief<Model>) {
      model_.update(exact_, action, observation.value());
      for (std::uint32_t particle = 0; particle < wanted_; ++particle) {
        Random<> random(draws.stream.seed, draws.at(Purpose::belief, particle));
        next.push_back(model_.draw(exact_, random));
      }
    } else if constexpr (Tabular<Model>) {
      std::vector<State> states;
      std::vector<float> weights;
      for (std::uint32_t state = 0; state < model_.states; ++state) {
        states.push_back({state});
        weights.push_back(model_.weight_after(exact_.data(), scale_, state, action,
                                              observation.value_or(0), !observation));
      }
      if (next = resample(states, weights, draws); !next.empty()) {
        exact_ = weights;
        scale_ = std::ranges::max(weights);
      }
    } else if constexpr (HasLikelihood<Model>) {
      std::vector<State> moved = particles;
      std::vector<float> weights;
      for (std::uint32_t particle = 0; particle < wanted_; ++particle) {
        const bool done = step(moved[particle], action, particle + attempt * wanted_, draws).done;
        const float chance = observation && !is_blind(model_, action)
                                 ? model_.likelihood(moved[particle], action, *observation)
                                 : 1;
        weights.push_back(done ? 0 : usable_weight(chance));
      }
      next = resample(moved, weights, draws);
    } else {
      for (std::uint32_t tries = 0; tries < tries_per_particle * wanted_ && next.size() < wanted_;
           ++tries) {
        State state = particles[tries % particles.size()];
        const Outcome<> outcome = step(state, action, tries, draws);
        const std::uint32_t seen = evidence(model_, action, outcome.observation);
        if (!outcome.done && seen == observation.value_or(seen)) {
          next.push_back(state);
        }
      }
    }
    particles = next.empty() ? particles : next;
    return !next.empty();
  }

  /// Gives nothing if every weight is 0.
  [[nodiscard]] std::vector<State> resample(const std::vector<State>& candidates,
                                            const std::vector<float>& weights,
                                            const MoveWords& draws) const {
    const float largest = std::ranges::max(weights);
    if (largest == 0) {
      return {};
    }
    std::uint64_t total = 0;
    for (const float weight : weights) {
      total += whole_weight(weight, largest);
    }
    std::vector<State> chosen(wanted_);
    const std::uint64_t apart = dealing_stride(wanted_);
    std::uint64_t reached = draws.resampling_offset(total);
    std::uint64_t copies = 0;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
      for (reached += std::uint64_t{whole_weight(weights[index], largest)} * wanted_;
           copies < reached / total; ++copies) {
        chosen[copies * apart % wanted_] = candidates[index];
      }
    }
    return chosen;
  }

  const Model& model_;
  std::uint32_t wanted_;
  decltype(prior(std::declval<const Model&>())) exact_;
  float scale_ = 1;
};

}  // namespace twinbench::pomdp::detail
