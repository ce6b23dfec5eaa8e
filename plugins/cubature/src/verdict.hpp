// Judging an integrator's answer.
#pragma once

#include <twinbench/cubature/detail/source.hpp>

namespace twinbench::cubature::detail {

void check_answer(const sdk::Checking& point);

}  // namespace twinbench::cubature::detail
