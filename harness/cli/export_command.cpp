#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/tracking_options.hpp"
#include "record/privacy.hpp"
#include "record/run_json.hpp"
#include "report/export/exports.hpp"

namespace twinbench::harness {
namespace {

struct ExportFormat {
  std::string name;
  std::string (*write)(const RunRecord&) = nullptr;
  std::string (*write_one_time)(const RunRecord&, TimeKind) = nullptr;
};

bool wants_metrics(const CommandLine& line, const std::string& format) {
  const std::optional<std::string> rows = line.value("rows");
  if (rows && format != "csv") {
    throw InputError("--rows is for csv");
  }
  if (rows && rows != "rounds" && rows != "metrics") {
    throw InputError("--rows takes rounds or metrics, not " + quote(*rows));
  }
  return rows == "metrics";
}

}  // namespace

int export_command(CommandLine& line) {
  const std::vector<ExportFormat> formats{
      {"csv", export_rounds_csv},    {"json", run_to_json},
      {"markdown", export_markdown}, {"latex", export_latex},
      {"junit", export_junit},       {"gbench", nullptr, export_gbench},
      {"bmf", nullptr, export_bmf},  {"github", nullptr, export_github}};
  const std::string choices = join(names_of(formats), ", ");
  line.add_option("format", "F", choices.c_str());
  line.add_option("rows", "KIND", "for csv: rounds (the default) or metrics");
  line.add_option("time", "KIND",
                  "for gbench, bmf and github: compute (the default), total or device");
  line.add_option("output,o", "FILE", "write it here, and not to standard output");
  line.parse();
  if (!line.flag("format")) {
    throw InputError("--format is missing; choose from " + choices);
  }
  const std::string name = lower_case(*line.value("format"));
  const ExportFormat* format = find_by_name(formats, name);
  if (format == nullptr) {
    throw InputError(
        fmt::format("there is no format {}{}", quote(name), suggest(name, names_of(formats))));
  }
  const bool one_time = format->write_one_time != nullptr;
  if (line.flag("time") && !one_time) {
    throw InputError("--time is for gbench, bmf and github");
  }
  const TimeKind time = time_option(line).value_or(TimeKind::compute);
  const bool metrics = wants_metrics(line, name);
  const std::string output = line.value("output").value_or("-");

  const RunRecord run = line.find_run(line.operand());
  warn_if_partial(run.header);
  const auto write = metrics ? export_metrics_csv : format->write;
  const RunRecord shown = name == "json" ? run : without_private_details(run);
  const std::string text = one_time ? format->write_one_time(shown, time) : write(shown);
  if (output != "-") {
    line.write(output, text);
  }
  line.answer([&](const Painter&) { return output == "-" ? text : ""; },
              [&] { return run_to_json(run); });
  return exit_ok;
}

}  // namespace twinbench::harness
