#include "report/json/listing_json.hpp"

#include "record/json.hpp"

namespace twinbench::harness {
namespace {

Json parameters_json(const std::vector<Parameter>& parameters) {
  Json list = Json::array();
  for (const Parameter& parameter : parameters) {
    list.push_back({{"name", parameter.name},
                    {"kind", kind_name(parameter.kind)},
                    {"help", parameter.help},
                    {"default", value_to_json(parameter.default_value)},
                    {"required", parameter.required},
                    {"compiled", parameter.is_compiled},
                    {"minimum", number_to_json(parameter.minimum)},
                    {"maximum", number_to_json(parameter.maximum)},
                    {"choices", parameter.choices}});
  }
  return list;
}

Json items_json(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) {
    list.push_back({{"name", item.name}, {"help", item.help}});
  }
  return list;
}

Json problem_json(const Problem& problem, const Catalog& catalog) {
  Json implementations = Json::array();
  for (const Implementation* one : catalog.implementations(problem.name)) {
    implementations.push_back({{"name", one->name},
                               {"device", one->device},
                               {"summary", one->summary},
                               {"plugin", catalog.plugins[one->plugin].path},
                               {"settings", parameters_json(one->settings)},
                               {"repeatable", one->repeatable},
                               {"same_bits_as", one->same_bits_as},
                               {"other_work", one->other_work},
                               {"unavailable", one->unavailable}});
  }
  return {{"name", problem.name},
          {"summary", problem.summary},
          {"revision", problem.revision},
          {"plugin", catalog.plugins[problem.plugin].path},
          {"replaces_shipped", problem.replaces_shipped},
          {"parameters", parameters_json(problem.parameters)},
          {"inputs", items_json(problem.inputs)},
          {"outputs", items_json(problem.outputs)},
          {"checks", items_json(problem.checks)},
          {"metrics", items_json(problem.metrics)},
          {"reference", problem.reference},
          {"implementations", implementations}};
}

}  // namespace

std::string catalog_to_json(const Catalog& catalog) {
  Json problems = Json::array();
  for (const Problem* problem : catalog.problems()) {
    problems.push_back(problem_json(*problem, catalog));
  }
  Json unusable = Json::array();
  for (const auto& [file, message] : catalog.unusable) {
    unusable.push_back(message);
  }
  return json_text(
      {{"problems", problems}, {"unusable", unusable}, {"conflicts", catalog.conflicts()}});
}

std::string problem_to_json(const Problem& problem, const Catalog& catalog) {
  return json_text(problem_json(problem, catalog));
}

std::string plan_to_json(const Plan& plan) {
  Json cases = Json::array();
  for (const PlannedPoint& point : plan.points) {
    Json parameters = Json::object();
    for (const auto& [name, value] : point.parameters) {
      parameters[name] = value_to_json(value);
    }
    for (const PlannedCase& planned : point.cases) {
      Json settings = Json::object();
      for (const Argument& setting : planned.settings) {
        settings[setting.name] = value_to_json(setting.value);
      }
      cases.push_back({{"name", planned.name},
                       {"problem", point.problem->name},
                       {"implementation", planned.implementation->name},
                       {"device", planned.implementation->device},
                       {"seed", point.point.seed},
                       {"parameters", parameters},
                       {"settings", settings}});
    }
  }
  return json_text({{"cases", cases}});
}

std::string audit_to_json(const std::vector<AuditResult>& results) {
  Json list = Json::array();
  for (const AuditResult& result : results) {
    list.push_back({{"subject", result.subject},
                    {"status", status_name(result.status)},
                    {"reason", result.reason}});
  }
  return json_text({{"results", list}});
}

std::string summaries_to_json(const std::vector<RunSummary>& runs) {
  Json list = Json::array();
  for (const RunSummary& run : runs) {
    list.push_back({{"id", run.header.id},
                    {"name", run.header.name},
                    {"started", run.header.started},
                    {"complete", run.header.complete},
                    {"commit", run.header.commit},
                    {"dirty", run.header.dirty},
                    {"cases", run.statuses}});
  }
  return json_text({{"runs", list}});
}

}  // namespace twinbench::harness
