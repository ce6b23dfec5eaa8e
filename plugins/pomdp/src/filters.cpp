#include "filters.hpp"

#include <algorithm>

namespace twinbench::pomdp::detail {
namespace {

class SparseFilter : public Filter {
 public:
  explicit SparseFilter(SparseModel model)
      : model_(std::move(model)), is_final_(model_.final_states()), masses_(model_.states) {}

  void restart() override { belief_ = model_.start; }

  [[nodiscard]] bool is_legal(std::uint32_t /*action*/) const override { return true; }

  const std::vector<Branch>& predict(std::uint32_t action) override {
    branches_.clear();
    arrivals_.clear();
    for (const Entry& state : belief_) {
      std::size_t at = model_.transitions.offsets[model_.row(state.index, action)];
      for (const Entry& arrival : model_.transitions[model_.row(state.index, action)]) {
        std::size_t position = 0;
        for (const Entry& seen : model_.sensor[model_.row(arrival.index, action)]) {
          const StepResult result{static_cast<std::int32_t>(seen.index),
                                  static_cast<float>(model_.reward(at, position++)),
                                  is_final_[arrival.index]};
          branches_.push_back({result, state.probability * arrival.probability * seen.probability});
          arrivals_.push_back(arrival.index);
        }
        ++at;
      }
    }
    return branches_;
  }

  void update(const StepResult& result) override {
    belief_.clear();
    double total = 0;
    for (std::size_t branch = 0; branch < branches_.size(); ++branch) {
      if (branches_[branch].result == result && branches_[branch].probability > 0) {
        if (masses_[arrivals_[branch]] == 0) {
          belief_.push_back({arrivals_[branch]});
        }
        masses_[arrivals_[branch]] += branches_[branch].probability;
        total += branches_[branch].probability;
      }
    }
    for (Entry& state : belief_) {
      state.probability = masses_[state.index] / total;
      masses_[state.index] = 0;
    }
  }

 private:
  SparseModel model_;
  std::vector<bool> is_final_;
  std::vector<double> masses_;  // 0 between updates
  std::vector<Entry> belief_;
  std::vector<Branch> branches_;
  std::vector<std::uint32_t> arrivals_;  // of each branch
};

class RockSampleFilter : public Filter {
 public:
  explicit RockSampleFilter(RockSampleParameters parameters) : parameters_(std::move(parameters)) {}

  void restart() override {
    rover_ = parameters_.start;
    rocks_.assign(parameters_.rocks.size(),
                  {parameters_.good_probability, 1 - parameters_.good_probability, false});
  }

  [[nodiscard]] bool is_legal(std::uint32_t action) const override {
    if (action < RockSample::sample) {
      const Cell to = destination(action);
      return to.x >= 0 && to.y >= 0 && to.y < parameters_.size;
    }
    const std::size_t rock = rock_of(action);
    return rock < rocks_.size() && !rocks_[rock].collected;
  }

  const std::vector<Branch>& predict(std::uint32_t action) override {
    action_ = action;
    const std::size_t rock = rock_of(action);
    if (action >= RockSample::first_check) {
      const double right = check_accuracy(parameters_, rover_, parameters_.rocks[rock]);
      const Rock& odds = rocks_[rock];
      branches_ = {{{RockSample::looks_good, 0, false}, odds.good * right + odds.bad * (1 - right)},
                   {{RockSample::looks_bad, 0, false}, odds.good * (1 - right) + odds.bad * right}};
    } else if (action == RockSample::sample && rock < rocks_.size()) {
      branches_ = {{quiet(parameters_.good_reward), rocks_[rock].good},
                   {quiet(parameters_.bad_reward), rocks_[rock].bad}};
    } else if (!is_legal(action)) {
      branches_ = {{quiet(-parameters_.penalty), 1}};
    } else {
      const bool leaves = destination(action).x == parameters_.size;
      branches_ = {{quiet(leaves ? parameters_.exit_reward : 0, leaves), 1}};
    }
    return branches_;
  }

  void update(const StepResult& result) override {
    const std::size_t rock = rock_of(action_);
    if (action_ < RockSample::sample) {
      rover_ = is_legal(action_) ? destination(action_) : rover_;
    } else if (action_ >= RockSample::first_check) {
      const double right = check_accuracy(parameters_, rover_, parameters_.rocks[rock]);
      const bool looks_good = result.observation == RockSample::looks_good;
      const double good = rocks_[rock].good * (looks_good ? right : 1 - right);
      const double bad = rocks_[rock].bad * (looks_good ? 1 - right : right);
      rocks_[rock] = {good / (good + bad), bad / (good + bad), rocks_[rock].collected};
    } else if (rock < rocks_.size()) {
      rocks_[rock] = {0, 1, true};
    }
  }

 private:
  /// Both chances are kept, since either can be too small to be told from 1 less the other.
  struct Rock {
    double good;
    double bad;
    bool collected;
  };

  static StepResult quiet(double reward, bool done = false) {
    return {RockSample::nothing, static_cast<float>(reward), done};
  }

  [[nodiscard]] Cell destination(std::uint32_t move) const {
    return {rover_.x + (move == RockSample::east ? 1 : 0) - (move == RockSample::west ? 1 : 0),
            rover_.y + (move == RockSample::north ? 1 : 0) - (move == RockSample::south ? 1 : 0)};
  }

  /// The rock that is checked, or else the one underfoot, or else the number of rocks.
  [[nodiscard]] std::size_t rock_of(std::uint32_t action) const {
    const std::vector<Cell>& cells = parameters_.rocks;
    return action >= RockSample::first_check
               ? action - RockSample::first_check
               : std::find(cells.begin(), cells.end(), rover_) - cells.begin();
  }

  RockSampleParameters parameters_;
  Cell rover_;
  std::vector<Rock> rocks_;
  std::uint32_t action_ = 0;
  std::vector<Branch> branches_;
};

}  // namespace

std::unique_ptr<Filter> make_filter(SparseModel model) {
  return std::make_unique<SparseFilter>(std::move(model));
}

std::unique_ptr<Filter> make_filter(const RockSampleParameters& parameters) {
  return std::make_unique<RockSampleFilter>(parameters);
}

}  // namespace twinbench::pomdp::detail
