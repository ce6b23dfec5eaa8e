#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "record/privacy.hpp"
#include "record/run_json.hpp"
#include "report/export/exports.hpp"

namespace twinbench::harness {
namespace {

struct ExportFormat {
  std::string name;
  std::string (*write)(const RunRecord&) = nullptr;
  std::string (*write_one_time)(const RunRecord&, Transfers) = nullptr;
};

/// Whether the option has the second of its two values.
bool has_other_value(const CommandLine& line, const char* option,
                     const std::vector<std::string>& both, bool applies, const char* formats) {
  const std::optional<std::string> given = line.value(option);
  if (given && !applies) {
    throw InputError(fmt::format("--{} is for {}", option, formats));
  }
  if (given && std::ranges::count(both, *given) == 0) {
    throw InputError(
        fmt::format("--{} takes {} or {}, not {}", option, both[0], both[1], quote(*given)));
  }
  return given == both[1];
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
  line.add_option("time", "KIND", "for gbench, bmf and github: compute (the default) or total");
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
  const bool metrics = has_other_value(line, "rows", {"rounds", "metrics"}, name == "csv", "csv");
  const bool total =
      has_other_value(line, "time", {"compute", "total"}, one_time, "gbench, bmf and github");
  const std::string output = line.value("output").value_or("-");

  const RunRecord run = line.find_run(line.operand());
  warn_if_partial(run.header);
  const auto write = metrics ? export_metrics_csv : format->write;
  const RunRecord shown = name == "json" ? run : without_private_details(run);
  const std::string text =
      one_time ? format->write_one_time(shown, total ? Transfers::with : Transfers::without)
               : write(shown);
  if (output != "-") {
    line.write(output, text);
  }
  line.answer([&](const Painter&) { return output == "-" ? text : ""; },
              [&] { return run_to_json(run); });
  return exit_ok;
}

}  // namespace twinbench::harness
