#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "report/json/tracking_json.hpp"
#include "report/text/history_text.hpp"
#include "store/store.hpp"

namespace twinbench::harness {

int import_command(CommandLine& line) {
  line.add_flag("higher-is-better", "the values in CSV files are rates or scores");
  line.add_option("machine", "NAME", "the kind of machine that other tools' files come from");
  line.add_option("commit", "ID", "the commit for other tools' values that name none");
  line.add_flag("replace", "where a file and the store disagree, take the file's value");
  line.parse();
  line.require_outputs();
  const ImportOptions options{line.value("machine"), line.value("commit").value_or(""),
                              line.flag("higher-is-better")};
  refuse_importable_output(line.value("json").value_or("-"), line.operands(), options);
  std::vector<ImportedFile> files;
  std::vector<ImportCount> counts;
  try {
    for (const std::string& path : line.operands()) {
      files.push_back(read_import(path, options));
    }
    counts = Store(line.store_path(), true).import(files, line.flag("replace"));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} (nothing was imported)", error.what()));
  }
  line.answer([&](const Painter& paint) { return format_imports(files, counts, paint); },
              [&] { return imports_to_json(files, counts); });
  return exit_ok;
}

}  // namespace twinbench::harness
