#include <twinbench/pomdp/sparse_model.hpp>
#include <twinbench/pomdp/tables.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <utility>
#include "observed_values.hpp"

namespace twinbench::pomdp {
namespace {

constexpr std::size_t slot_words = 3;

/// Appends alias tables to the words of a model. It keeps its scratch from one row to the next.
class AliasWriter {
 public:
  explicit AliasWriter(std::vector<std::uint32_t>& words) : words_(words) {
    words_.resize((words_.size() + slot_words - 1) / slot_words * slot_words);
  }

  /// Appends a slot for each entry, and empty ones up to a power of two, with only their first
  /// words set. Returns the row's word.
  std::uint32_t add(std::span<const Entry> entries) {
    const std::size_t first = words_.size() / slot_words;
    const std::size_t slots = std::bit_ceil(entries.size());
    if ((first + slots) >> 27 != 0) {
      throw std::invalid_argument("the model's tables would take over 1.6 GB");
    }
    const int bits = std::countr_zero(slots);
    const std::int64_t capacity = std::int64_t{1} << (32 - bits);
    round_weights(entries, slots);
    light_.clear();
    heavy_.clear();
    words_.resize((first + slots) * slot_words);
    for (std::uint32_t slot = 0; slot < slots; ++slot) {
      words_[(first + slot) * slot_words] = slot;  // a full slot is its own alias
      (weights_[slot] < capacity ? light_ : heavy_).push_back(slot);
    }
    // The weights are whole numbers that fill the slots exactly, so a donor is always left.
    while (!light_.empty()) {
      const std::uint32_t slot = light_.back();
      const std::uint32_t donor = heavy_.back();
      light_.pop_back();
      words_[(first + slot) * slot_words] =
          static_cast<std::uint32_t>(weights_[slot] << bits) | donor;
      weights_[donor] -= capacity - weights_[slot];
      if (weights_[donor] < capacity) {
        heavy_.pop_back();
        light_.push_back(donor);
      }
    }
    return static_cast<std::uint32_t>(first << 5 | bits);
  }

  /// Sets what drawing an entry of `row` gives.
  void describe(std::uint32_t row, std::size_t position, std::uint32_t value, std::uint32_t extra) {
    words_[((row >> 5) + position) * slot_words + 1] = value;
    words_[((row >> 5) + position) * slot_words + 2] = extra;
  }

 private:
  /// Rounding the running total, not each term, makes them sum to exactly 2^32.
  void round_weights(std::span<const Entry> entries, std::size_t slots) {
    weights_.assign(slots, 0);
    double total = 0;
    std::int64_t given = 0;
    for (std::size_t position = 0; position < entries.size(); ++position) {
      total = position + 1 < entries.size() ? total + entries[position].probability : 1;
      weights_[position] = std::llround(std::min(total, 1.0) * 0x1p32) - given;
      given += weights_[position];
    }
  }

  std::vector<std::uint32_t>& words_;
  std::vector<std::int64_t> weights_;
  std::vector<std::uint32_t> light_;
  std::vector<std::uint32_t> heavy_;
};

std::uint32_t find_blind_actions(const SparseModel& model) {
  std::uint32_t blind = 0;
  for (int action = 0; action < std::min(model.actions, 32); ++action) {
    const std::span<const Entry> first = model.sensor[action];
    bool same = true;
    for (int state = 1; same && state < model.states; ++state) {
      const std::span<const Entry> own = model.sensor[model.row(state, action)];
      same = std::equal(own.begin(), own.end(), first.begin(), first.end());
    }
    blind |= same ? 1U << action : 0;
  }
  return blind;
}

std::uint32_t float_word(double number) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

std::uint32_t end_of(const std::vector<std::uint32_t>& words) {
  if (words.size() >> 30 != 0) {
    throw std::invalid_argument("the model's tables would take over 4 GB");
  }
  return static_cast<std::uint32_t>(words.size());
}

/// What `TableModel::weight_after` reads. No state leads to a final one, since the episode went on.
void append_laws(const SparseModel& model, const std::vector<bool>& is_final,
                 std::vector<std::uint32_t>& words) {
  const std::size_t states = model.states;
  const std::size_t start = words.size();
  const std::size_t places = start + states;
  words.resize(places + 2 * states * model.actions + 1);
  for (const Entry& entry : model.start) {
    words[start + entry.index] = float_word(entry.probability);
  }
  for (int action = 0; action < model.actions; ++action) {
    std::vector<std::uint32_t> sources(states);
    for (std::size_t state = 0; state < states; ++state) {
      for (const Entry& arrival : model.transitions[model.row(state, action)]) {
        sources[arrival.index] += is_final[arrival.index] ? 0 : 1;
      }
    }
    for (std::size_t state = 0; state < states; ++state) {
      const std::size_t row = places + 2 * (action * states + state);
      words[row] = end_of(words);
      for (const Entry& seen : model.sensor[model.row(state, action)]) {
        words.insert(words.end(), {seen.index, float_word(seen.probability)});
      }
      words[row + 1] = end_of(words);
      words.resize(words.size() + std::size_t{2} * std::exchange(sources[state], words[row + 1]));
    }
    for (std::uint32_t state = 0; state < states; ++state) {
      for (const Entry& arrival : model.transitions[model.row(state, action)]) {
        if (!is_final[arrival.index]) {
          words[sources[arrival.index]++] = state;
          words[sources[arrival.index]++] = float_word(arrival.probability);
        }
      }
    }
  }
  words[places + 2 * states * model.actions] = end_of(words);
}

/// The values look 100 steps ahead, or fewer in a model so large that those would take a second.
void append_advice(const SparseModel& model, double discount, std::vector<std::uint32_t>& words) {
  constexpr std::size_t most_products = 400'000'000;
  const auto horizon = static_cast<int>(
      std::min<std::size_t>(most_products / model.transitions.elements.size(), 100));
  const std::vector<double> values = detail::observed_values(model, discount, horizon);
  const std::size_t first = end_of(words);
  words.resize(first + std::size_t{2} * model.states);
  for (int state = 0; state < model.states; ++state) {
    const auto own = std::span(values).subspan(model.row(state, 0), model.actions);
    const auto best = std::ranges::max_element(own);
    words[first + state] = static_cast<std::uint32_t>(best - own.begin());
    words[first + model.states + state] = float_word(*best);
  }
}

}  // namespace

Tables::Tables(const SparseModel& model, std::vector<double> discounts)
    : discounts_(discounts.empty() ? std::vector{model.discount} : std::move(discounts)) {
  validate(model);
  const bool listed = model.rewards.elements.size() > model.rewards.size();
  model_ = {.tables = nullptr,
            .states = static_cast<std::uint32_t>(model.states),
            .actions = model.actions,
            .observations = model.observations,
            .discount = static_cast<float>(model.discount),
            .blind_actions = find_blind_actions(model),
            .rewards_are_listed = listed,
            .laws = 0,
            .advice = 0};
  const std::size_t rows = model.transitions.size();
  words_ = {model_.states, static_cast<std::uint32_t>(model.actions), listed ? 1U : 0U};
  words_.resize(TableModel::first_row + 2 * rows);
  const std::size_t first_reward = words_.size();
  for (std::size_t at = 0; listed && at < model.rewards.elements.size(); ++at) {
    words_.push_back(float_word(model.rewards.elements[at]));
  }

  AliasWriter writer(words_);
  const std::uint32_t start = writer.add(model.start);
  words_[TableModel::start_row] = start;
  for (std::size_t position = 0; position < model.start.size(); ++position) {
    writer.describe(start, position, model.start[position].index, 0);
  }
  const std::vector<bool> is_final = model.final_states();
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint32_t moves = writer.add(model.transitions[row]);
    words_[TableModel::first_row + row] = moves;
    for (std::size_t position = 0; position < model.transitions[row].size(); ++position) {
      const std::size_t at = model.transitions.offsets[row] + position;
      const std::uint32_t arrival = model.transitions.elements[at].index;
      const auto list = static_cast<std::uint32_t>(first_reward + model.rewards.offsets[at]) << 1 |
                        (model.rewards[at].size() > 1 ? 1 : 0);
      writer.describe(moves, position, arrival | (is_final[arrival] ? TableModel::final_bit : 0),
                      listed ? list : float_word(model.rewards[at][0]));
    }
    const std::uint32_t sights = writer.add(model.sensor[row]);
    words_[TableModel::first_row + rows + row] = sights;
    for (std::uint32_t position = 0; position < model.sensor[row].size(); ++position) {
      writer.describe(sights, position, model.sensor[row][position].index, position);
    }
  }
  model_.laws = end_of(words_);
  append_laws(model, is_final, words_);
  model_.advice = end_of(words_);
  for (const double discount : discounts_) {
    append_advice(model, discount, words_);
  }
}

}  // namespace twinbench::pomdp
