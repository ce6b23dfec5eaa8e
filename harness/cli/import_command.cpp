#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/tracking_options.hpp"
#include "report/json/tracking_json.hpp"
#include "report/text/history_text.hpp"
#include "store/import/intake.hpp"

namespace twinbench::harness {

int import_command(CommandLine& line) {
  line.add_flag("higher-is-better", "the values in CSV files are rates or scores");
  line.add_option("machine", "NAME", "the kind of machine that other tools' files come from");
  line.add_option("commit", "ID", "the commit for other tools' values that name none");
  line.add_option("date", "TIME", "when a file of nvbench or hyperfine was measured");
  line.add_flag("replace", "where a file and the store disagree, take the file's value");
  line.parse();
  line.require_outputs();
  const ImportOptions options{line.value("machine"), line.value("commit").value_or(""),
                              line.flag("higher-is-better"), timestamp_option(line, "date")};
  refuse_importable_output(line.value("json").value_or("-"), line.operands(), options);
  std::vector<ImportCount> counts;
  try {
    counts = import_files(line.store_path(), line.operands(), options, line.flag("replace"));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} (nothing was imported)", error.what()));
  }
  line.answer([&](const Painter& paint) { return format_imports(counts, paint); },
              [&] { return imports_to_json(counts); });
  return exit_ok;
}

}  // namespace twinbench::harness
