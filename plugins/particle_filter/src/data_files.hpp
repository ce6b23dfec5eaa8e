// The files of a point: its observations and its covariates. Each function throws
// `sdk::InvalidParameter` with the file, the line and the cause.
#pragma once

#include <twinbench/particle_filter/detail/family.hpp>
#include <twinbench/particle_filter/timeline.hpp>

namespace twinbench::particle_filter::detail {

struct Data {
  std::vector<double> observations;  ///< [rows][the model's], from the oldest
  std::vector<double> times;         ///< in the model's unit; empty if the file has none
};

/// These two references last until the next call.
const Data& read_data(const Family& family, const sdk::Arguments& point);
const Covariates& read_covariates(const Family& family, const sdk::Arguments& point);

/// The parameter `start`, a number or a date, in the model's unit.
double read_start(const Family& family, std::string_view text);

void admit_inputs(const Family& family, const sdk::Admission& point);

}  // namespace twinbench::particle_filter::detail
