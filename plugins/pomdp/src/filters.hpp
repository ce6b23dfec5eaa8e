// Exact beliefs, with which the checks replay an episode. They see rewards as well as observations.
#pragma once

#include <twinbench/pomdp/sparse_model.hpp>

#include <memory>
#include <vector>

namespace twinbench::pomdp::detail {

/// What a step shows.
struct StepResult {
  std::int32_t observation;
  float reward;
  bool done;

  bool operator==(const StepResult&) const = default;
};

struct Branch {
  StepResult result;
  double probability;
};

class Filter {
 public:
  virtual ~Filter() = default;

  /// Goes back to the start of an episode.
  virtual void restart() = 0;

  [[nodiscard]] virtual bool is_legal(std::uint32_t action) const = 0;

  /// What `action` can show. One result may be in several branches.
  virtual const std::vector<Branch>& predict(std::uint32_t action) = 0;

  /// Follows the action last predicted, given a result that it can show and that is not done.
  virtual void update(const StepResult& result) = 0;
};

std::unique_ptr<Filter> make_filter(SparseModel model);

/// It keeps a chance for each rock, so it serves any size.
std::unique_ptr<Filter> make_filter(const RockSampleParameters& parameters);

}  // namespace twinbench::pomdp::detail
