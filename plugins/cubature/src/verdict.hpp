// What an answer is checked against.
#pragma once

#include <twinbench/cubature/detail/source.hpp>

namespace twinbench::cubature::detail {

/// `known` is the problem's own exact integral, or empty.
void prepare_oracle(const sdk::Preparation& point, const Source& source, std::vector<double> known);

void check_answer(const sdk::Checking& point);

}  // namespace twinbench::cubature::detail
