// What the commands that list things give with --json.
#pragma once

#include <string>
#include <vector>

#include "measure/audit.hpp"
#include "plan/catalog.hpp"
#include "plan/plan.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

std::string catalog_to_json(const Catalog& catalog);
std::string problem_to_json(const Problem& problem, const Catalog& catalog);
std::string plan_to_json(const Plan& plan);
std::string audit_to_json(const std::vector<AuditResult>& results);
std::string summaries_to_json(const std::vector<RunSummary>& runs);

}  // namespace twinbench::harness
