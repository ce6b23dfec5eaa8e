// An episode's belief, as the particles that its simulations start from.
//
// An update goes on in stages, a bounded share of work at a time, so that a kernel can stop between
// any two shares. A `Crew` does it together: one thread, or a warp. Its size changes no bits.
#pragma once

#include <twinbench/pomdp/detail/draws.hpp>
#include <twinbench/pomdp/detail/each_lane.hpp>
#include <twinbench/pomdp/detail/workspace.hpp>

namespace twinbench::pomdp::detail {

template <class Model>
concept KeepsBelief = requires { typename Model::Belief; };

/// Its belief is a weight for each state, as that of `TableModel` is.
template <class Model>
concept Tabular = requires(const Model& model) { model.start_weights(); };

template <class Model>
concept HasLikelihood =
    !KeepsBelief<Model> &&
    requires(const Model& model, const StateOf<Model>& state) { model.likelihood(state, 0U, 0U); };

/// An update gives up after this many tries for each particle that it wants.
inline constexpr std::uint32_t tries_per_particle = 32;

/// Weights count as whole multiples of 2^-20 of the largest, so that their sums are exact.
TWINBENCH_INLINE std::uint32_t whole_weight(float weight, float largest) {
  return static_cast<std::uint32_t>(weight / largest * 0x1p20F);
}

/// A weight that is negative or NaN counts as 0, and one that is infinite as a large one.
template <class Real>
TWINBENCH_INLINE Real usable_weight(Real weight) {
  return select(weight > 0, minimum(weight, splat<Real>(0x1p126F)), Real{});
}

/// Resampled particles are dealt this far apart, modulo their number, so that any run of them is a
/// fair sample. It is near the golden section, and prime to that number.
TWINBENCH_INLINE std::uint32_t dealing_stride(std::uint32_t particles) {
  for (std::uint32_t stride = multiply_wide(particles, 0x9E3779B9U).high;; ++stride) {
    std::uint32_t divisor = particles;
    for (std::uint32_t rest = stride; rest != 0;) {
      const std::uint32_t next = divisor % rest;
      divisor = rest;
      rest = next;
    }
    if (divisor == 1) {
      return stride;
    }
  }
}

/// Where a move's draws come from.
struct MoveWords {
  RandomStream stream;
  std::uint32_t episode;
  std::uint32_t move;

  template <class Word>
  [[nodiscard]] TWINBENCH_INLINE PhiloxBlock<Word> at(Purpose purpose, Word position) const {
    return counter(stream, purpose, words<Word>(episode), words<Word>(move), position);
  }

  /// For the choices that a whole group or a whole resampling shares.
  [[nodiscard]] TWINBENCH_INLINE PhiloxBlock<std::uint32_t> shared(std::uint32_t number) const {
    return philox(at(Purpose::shared, number), stream.seed);
  }

  /// From 0 up to `total`, which is below 2^44.
  [[nodiscard]] TWINBENCH_INLINE std::uint64_t resampling_offset(std::uint64_t total) const {
    return total * (shared(~0U).x >> 12) >> 20;
  }
};

struct Solo {
  static constexpr std::uint32_t size = 1;

  TWINBENCH_INLINE static std::uint32_t rank() { return 0; }
  TWINBENCH_INLINE static void sync() {}
  TWINBENCH_INLINE static float largest(float own) { return own; }
  TWINBENCH_INLINE static std::uint32_t from_first(std::uint32_t own) { return own; }

  /// The sum over the members before this one. It adds that over all of them to `total`.
  TWINBENCH_INLINE static std::uint32_t before(std::uint32_t own, std::uint64_t& total) {
    total += own;
    return 0;
  }
};

/// Each member of the crew holds an equal copy.
template <class Model, class Word, class Crew>
class ParticleBelief {
 public:
  TWINBENCH_INLINE ParticleBelief() = default;

  TWINBENCH_INLINE ParticleBelief(std::uint32_t* workspace, const Layout& layout)
      : particles_(workspace + layout.belief),
        spare_(particles_ + layout.belief_words),
        weights_(reinterpret_cast<float*>(workspace + layout.weights)) {}

  TWINBENCH_INLINE void start(const Model& model) {
    if constexpr (KeepsBelief<Model>) {
      if (Crew::rank() == 0) {
        exact() = model.prior();
      }
    }
    updates_ = 0;
    lost_ = 0;
    enter(Stage::starting);
  }

  /// Begins an update. `observation` is the `evidence`.
  TWINBENCH_INLINE void observe(const Model& model, std::uint32_t action,
                                std::uint32_t observation) {
    action_ = action;
    observation_ = observation;
    attempt_ = 0;
    if constexpr (KeepsBelief<Model>) {
      if (Crew::rank() == 0) {
        model.update(exact(), action, observation);
      }
    }
    enter(Stage::updating);
  }

  /// Does a share of the work that is due.
  TWINBENCH_INLINE void advance(const Model& model, std::uint32_t wanted, const MoveWords& draws) {
    if (stage_ == Stage::starting) {
      draw_all(wanted, draws, Purpose::first_belief,
               [&](Random<Word>& random) { return model.start(random); });
    } else if constexpr (KeepsBelief<Model>) {
      draw_all(wanted, draws, Purpose::belief,
               [&](Random<Word>& random) { return model.draw(exact(), random); });
    } else if constexpr (!Tabular<Model> && !HasLikelihood<Model>) {
      reject(model, wanted, draws);
    } else if (stage_ == Stage::updating) {
      weigh(model, draws);
    } else {
      resample(model, wanted, draws);
    }
  }

  [[nodiscard]] TWINBENCH_INLINE bool is_ready() const { return stage_ == Stage::ready; }
  [[nodiscard]] TWINBENCH_INLINE const std::uint32_t* particles() const { return particles_; }
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t size() const { return size_; }
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t action() const { return action_; }
  [[nodiscard]] TWINBENCH_INLINE std::uint32_t observation() const { return observation_; }

  /// The observations that it has had to ignore.
  [[nodiscard]] TWINBENCH_INLINE std::int32_t lost() const { return lost_; }

 private:
  enum class Stage : std::uint8_t { starting, updating, adding, dealing, ready };
  using States = PackedState<Model, Word>;

  static constexpr std::uint32_t state_size = state_words<Model>;
  static constexpr std::uint32_t stride = width<Word> * Crew::size;
  static constexpr std::uint32_t share = 2048 * Crew::size;

  [[nodiscard]] TWINBENCH_INLINE auto& exact() const {
    return *reinterpret_cast<typename Model::Belief*>(weights_);
  }

  TWINBENCH_INLINE void enter(Stage stage) {
    Crew::sync();
    stage_ = stage;
    done_ = 0;
    sum_ = 0;
  }

  [[nodiscard]] TWINBENCH_INLINE Word next_places() const {
    return lane_numbers<Word>() + (done_ + Crew::rank());
  }

  /// After its last try, an update ignores the observation. If even that fails, it does nothing.
  [[nodiscard]] TWINBENCH_INLINE bool is_lenient() const { return attempt_ == attempts; }
  static constexpr std::uint32_t attempts = HasLikelihood<Model> ? tries_per_particle : 1;

  TWINBENCH_INLINE void try_again() {
    ++attempt_;
    lost_ += is_lenient() ? 1 : 0;
    enter(attempt_ > attempts ? Stage::ready : Stage::updating);
  }

  template <class Draw>
  TWINBENCH_INLINE void draw_all(std::uint32_t wanted, const MoveWords& draws, Purpose purpose,
                                 const Draw& draw) {
    for (const std::uint32_t end = minimum(done_ + share, wanted); done_ < end; done_ += stride) {
      const Word place = next_places();
      Random<Word> random(draws.stream.seed, draws.at(purpose, place));
      const States states = States::of(draw(random));
      for (const int lane : EachLane<Word>{lanes_where(place < wanted)}) {
        states.store(lane, particles_ + std::size_t{get_lane(place, lane)} * state_size);
      }
    }
    if (done_ >= wanted) {
      size_ = wanted;
      enter(Stage::ready);
    }
  }

  TWINBENCH_INLINE Outcome<Word> step(const Model& model, States& states, const MoveWords& draws,
                                      Word position) const {
    StepWords<Model, Word> supply(draws.stream.seed, draws.at(Purpose::belief, position));
    supply.advance(0);
    Random<Word> random = supply.for_model();
    StateOf<Model, Word> state = states.state();
    const Outcome<Word> outcome = model.step(state, words<Word>(action_), random);
    states = States::of(state);
    return outcome;
  }

  /// Steps the particles in turn, and keeps those that see what was seen.
  TWINBENCH_INLINE void reject(const Model& model, std::uint32_t wanted, const MoveWords& draws) {
    const std::uint32_t tries = tries_per_particle * wanted;
    const std::uint32_t turn = stride % size_;
    Word source = next_places() % size_;
    for (const std::uint32_t end = minimum(done_ + share, tries); done_ < end && sum_ < wanted;
         done_ += stride) {
      States states;
      states.gather(particles_, source);
      const Outcome<Word> outcome = step(model, states, draws, next_places());
      const Word seen = evidence(model, words<Word>(action_), outcome.observation);
      const std::uint32_t kept =
          (is_lenient() ? ~0U : lanes_where(seen == observation_)) & lanes_where(!outcome.done);
      auto place = static_cast<std::uint32_t>(sum_);
      place += Crew::before(count_bits(kept), sum_);
      for (const int lane : EachLane<Word>{kept}) {
        if (place < wanted) {
          states.store(lane, spare_ + std::size_t{place++} * state_size);
        }
      }
      source = minimum(source + turn, source + turn - size_);
    }
    if (done_ >= tries && sum_ == 0) {
      try_again();
    } else if (done_ >= tries || sum_ >= wanted) {
      std::uint32_t* const old = particles_;
      particles_ = spare_;
      spare_ = old;
      size_ = minimum(static_cast<std::uint32_t>(sum_), wanted);
      enter(Stage::ready);
    }
  }

  [[nodiscard]] TWINBENCH_INLINE std::uint32_t candidates(
      [[maybe_unused]] const Model& model) const {
    if constexpr (Tabular<Model>) {
      return model.states;
    } else {
      return size_;
    }
  }

  /// A table's weights before and after an update take turns in two places.
  [[nodiscard]] TWINBENCH_INLINE float* weights_of(const Model& model, std::uint32_t update) const {
    return weights_ + (Tabular<Model> && update % 2 == 1 ? candidates(model) : 0);
  }

  /// Gives a weight to each state of a table, or else to each particle after its step.
  TWINBENCH_INLINE void weigh(const Model& model, const MoveWords& draws) {
    const std::uint32_t count = candidates(model);
    float* const weights = weights_of(model, updates_);
    float largest = done_ == 0 ? 0 : largest_;
    for (const std::uint32_t end = minimum(done_ + share, count); done_ < end; done_ += stride) {
      const Word place = next_places();
      const std::uint32_t present = lanes_where(place < count);
      if constexpr (Tabular<Model>) {
        const float* before =
            updates_ == 0 ? model.start_weights() : weights_of(model, updates_ - 1);
        for (const int lane : EachLane<Word>{present}) {
          const std::uint32_t state = get_lane(place, lane);
          weights[state] = model.weight_after(before, updates_ == 0 ? 1 : scale_, state, action_,
                                              observation_, is_lenient());
          largest = maximum(largest, weights[state]);
        }
      } else {
        States states;
        states.gather(particles_, minimum(place, words<Word>(count - 1)));
        const Outcome<Word> outcome = step(model, states, draws, place + attempt_ * count);
        const RealOf<Word> chance =
            is_lenient() || is_blind(model, action_)
                ? reals<Word>(1)
                : usable_weight<RealOf<Word>>(model.likelihood(states.state(), words<Word>(action_),
                                                               words<Word>(observation_)));
        const RealOf<Word> weight = select(outcome.done, RealOf<Word>{}, chance);
        for (const int lane : EachLane<Word>{present}) {
          states.store(lane, spare_ + std::size_t{get_lane(place, lane)} * state_size);
          weights[get_lane(place, lane)] = get_lane(weight, lane);
          largest = maximum(largest, get_lane(weight, lane));
        }
      }
    }
    largest_ = Crew::largest(largest);
    if (done_ >= count && largest_ > 0) {
      enter(Stage::adding);
    } else if (done_ >= count) {
      try_again();
    }
  }

  /// Systematic resampling: one pass adds the weights up, and a second deals out the copies.
  TWINBENCH_INLINE void resample(const Model& model, std::uint32_t wanted, const MoveWords& draws) {
    const std::uint32_t count = candidates(model);
    const float* const weights = weights_of(model, updates_);
    const bool deals = stage_ == Stage::dealing;
    const std::uint64_t offset = deals ? draws.resampling_offset(total_) : 0;
    const std::uint32_t apart = deals ? dealing_stride(wanted) : 0;
    for (const std::uint32_t end = minimum(done_ + share, count); done_ < end;
         done_ += Crew::size) {
      const std::uint32_t own = done_ + Crew::rank();
      const std::uint32_t weight = own < count ? whole_weight(weights[own], largest_) : 0;
      std::uint64_t earlier = sum_;
      earlier += Crew::before(weight, sum_);
      if (deals && weight > 0) {
        deal(own, earlier * wanted + offset, std::uint64_t{weight} * wanted, wanted, apart);
      }
    }
    if (done_ >= count && !deals) {
      total_ = sum_;
      enter(Stage::dealing);
    } else if (done_ >= count) {
      scale_ = largest_;
      ++updates_;
      enter(Stage::ready);
    }
  }

  /// A candidate gets a copy for each multiple of the total that its stretch passes.
  TWINBENCH_INLINE void deal(std::uint32_t candidate, std::uint64_t from, std::uint64_t length,
                             std::uint32_t wanted, std::uint32_t apart) const {
    const std::uint64_t first = from / total_;
    auto place = static_cast<std::uint32_t>(first * apart % wanted);
    for (std::uint64_t mark = (first + 1) * total_; mark <= from + length; mark += total_) {
      for (std::uint32_t part = 0; part < state_size; ++part) {
        particles_[std::size_t{place} * state_size + part] =
            Tabular<Model> ? candidate : spare_[std::size_t{candidate} * state_size + part];
      }
      place = minimum(place + apart, place + apart - wanted);
    }
  }

  std::uint32_t* particles_ = nullptr;
  std::uint32_t* spare_ = nullptr;
  float* weights_ = nullptr;
  std::uint64_t sum_ = 0;  // of the stage so far: weights, or particles kept
  std::uint64_t total_ = 0;
  float largest_ = 0;
  float scale_ = 1;  // the largest weight of the last update
  std::uint32_t size_ = 0;
  std::uint32_t done_ = 0;
  std::uint32_t attempt_ = 0;
  std::uint32_t updates_ = 0;
  std::uint32_t action_ = 0;
  std::uint32_t observation_ = 0;
  std::int32_t lost_ = 0;
  Stage stage_ = Stage::ready;
};

}  // namespace twinbench::pomdp::detail
