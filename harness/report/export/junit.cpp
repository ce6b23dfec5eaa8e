// A run as JUnit XML, a test for each case.
#include <fmt/format.h>

#include <algorithm>

#include "report/distinct_names.hpp"
#include "report/export/exports.hpp"
#include "report/labels.hpp"
#include "report/markup.hpp"

namespace twinbench::harness {
namespace {

/// The element that says why a test did not succeed; empty if it did.
std::string_view junit_outcome(const CaseRecord& record) {
  if (record.status == Status::passed) {
    return "";
  }
  if (!record.is_finding()) {
    return "skipped";
  }
  return record.status == Status::wrong ? "failure" : "error";
}

std::string junit_case(const CaseRecord& record, const std::string& name) {
  const double seconds = is_timed(record) ? record.seconds->total.estimate.median : 0;
  const std::string xml = fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.9f}")",
                                      escape_xml(record.problem), escape_xml(name), seconds);
  const std::string_view outcome = junit_outcome(record);
  std::string body;
  if (!outcome.empty()) {
    const std::string message =
        verdict_label(record) + ": " + record.reason.substr(0, record.reason.find('\n'));
    body = fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", outcome, escape_xml(message),
                       escape_xml(record.reason));
  }
  std::string flags;
  for (const Flag& flag : record.flags) {
    flags += fmt::format("flagged {}: {}\n", flag.kind, describe_flag(flag, record));
  }
  body +=
      flags.empty() ? "" : fmt::format("      <system-out>{}</system-out>\n", escape_xml(flags));
  return body.empty() ? xml + "/>\n" : fmt::format("{}>\n{}    </testcase>\n", xml, body);
}

}  // namespace

std::string export_junit(const RunRecord& run) {
  const std::vector<std::string> names = distinct_names(run);
  std::string cases;
  for (std::size_t index = 0; index < run.cases.size(); ++index) {
    cases += junit_case(run.cases[index], names[index]);
  }
  // A run that was cut short must not look like a shorter one that passed.
  const int cut_short = run.header.complete ? 0 : 1;
  if (cut_short == 1) {
    cases += R"(    <testcase classname="twinbench" name="the run finished" time="0">)"
             "<error message=\"it did not finish\"/></testcase>\n";
  }
  const auto count = [&](std::string_view outcome) {
    return std::ranges::count(run.cases, outcome, junit_outcome);
  };
  const std::string attributes =
      fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}")", escape_xml(run.header.name),
                  run.cases.size() + cut_short, count("failure"), count("error") + cut_short);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite {0} skipped="{1}" timestamp="{2}">
{3}  </testsuite>
</testsuites>
)",
                     attributes, count("skipped"), escape_xml(run.header.started), cases);
}

}  // namespace twinbench::harness
