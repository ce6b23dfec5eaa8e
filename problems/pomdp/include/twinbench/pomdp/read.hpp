// Reading the files of Cassandra's pomdp-solve. Time and memory follow the size of the text and
// the number of non-zero entries that it describes.
#pragma once

#include <twinbench/pomdp/policy.hpp>
#include <twinbench/pomdp/sparse_model.hpp>

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::pomdp {

/// Its message is "NAME:LINE: cause".
class ReadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads a .pomdp file. Distributions that sum to within 1e-5 of 1 are renormalised.
/// `discount` serves only where the file has none.
SparseModel read_pomdp(const std::string& path, std::optional<double> discount = {});

/// The same for a file's text. `name` is for errors.
SparseModel parse_pomdp(std::string_view text, const std::string& name = "text",
                        std::optional<double> discount = {});

/// A .pg file: for each node its number, its action, and the next node for each observation.
struct PolicyGraph {
  /// It starts at node 0, since the file does not say where. See `best_start`.
  Controller controller;
  /// For each element of the controller's graph, whether the file has X or - there, for an
  /// observation that cannot happen. The controller then stays at its node.
  std::vector<bool> impossible;
};

PolicyGraph read_policy_graph(const std::string& path, int actions, int observations);

PolicyGraph parse_policy_graph(std::string_view text, int actions, int observations,
                               const std::string& name = "text");

}  // namespace twinbench::pomdp
