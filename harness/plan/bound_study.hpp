// A study with its names looked up and its values typed, before its axes are multiplied out.
#pragma once

#include <string>
#include <vector>

#include "plan/catalog.hpp"
#include "spec/expression.hpp"
#include "spec/spec.hpp"

namespace twinbench::harness {

struct Axis {
  std::string name;
  std::vector<Value> values;
  Location where;
};

/// Axes that multiply.
using Grid = std::vector<Axis>;

struct BoundImplementation {
  const Implementation* declared = nullptr;
  std::vector<Grid> settings;  ///< for each of the study's `points`
  bool tolerated = false;
};

struct BoundStudy {
  const Problem* problem = nullptr;
  Location where;
  Grid parameters;
  std::vector<Grid> points;  ///< at least one; each is crossed with `parameters`
  std::vector<BoundImplementation> implementations;
  std::vector<Condition> conditions;
  Measure measure;
};

/// Binds every study, with the overrides applied. Refuses a spec that has too many cases before
/// it has used the memory for them.
std::vector<BoundStudy> bind_studies(const Spec& spec, const Catalog& catalog);

/// Every choice of one value from each axis, with the last axis changing fastest.
std::vector<Values> combinations(const Grid& grid);

}  // namespace twinbench::harness
