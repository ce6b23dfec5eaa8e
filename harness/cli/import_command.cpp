#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "report/labels.hpp"
#include "report/tracking_json.hpp"
#include "store/store.hpp"

namespace twinbench::harness {
namespace {

/// In `import --json *.csv`, the shell makes the first of the user's files the output.
void refuse_importable_output(const CommandLine& line, const ImportOptions& options) {
  const std::string output = line.value("json").value_or("-");
  if (output == "-" || !std::filesystem::is_regular_file(output)) {
    return;
  }
  const auto has_same_ending = [&](const std::filesystem::path& operand) {
    return operand.extension() == std::filesystem::path(output).extension();
  };
  bool importable = !output.ends_with(".json") && output.find('.') != std::string::npos &&
                    std::ranges::any_of(line.operands(), has_same_ending);
  try {
    read_import(output, options);
    importable = true;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): then it is no such file
  }
  if (importable) {
    throw InputError(fmt::format(
        "--json would overwrite {}, which is a file to import; give --json a name of its own",
        quote(output)));
  }
}

}  // namespace

int import_command(CommandLine& line) {
  line.add_flag("higher-is-better", "the values in CSV files are rates or scores");
  line.add_option("machine", "NAME", "the kind of machine that other tools' files come from");
  line.add_option("commit", "ID", "the commit for other tools' values that name none");
  line.add_flag("replace", "where a file and the store disagree, take the file's value");
  line.parse();
  line.require_outputs();
  const ImportOptions options{line.value("machine"), line.value("commit").value_or(""),
                              line.flag("higher-is-better")};
  refuse_importable_output(line, options);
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
  const auto text = [&](const Painter& paint) {
    std::string lines;
    for (std::size_t index = 0; index < files.size(); ++index) {
      const auto& [added, known, joined] = counts[index];
      lines += fmt::format("{}: added {}{}\n", paint(files[index].path),
                           count_of(added, files[index].run ? "case" : "value"),
                           known > 0 ? fmt::format("; {} already there", known) : "");
    }
    for (const RunHeader* run : joined_runs(counts)) {
      lines += paint(fmt::format("The shards are joined as run {}{}.", run->id, state_note(*run))) +
               '\n';
    }
    return lines;
  };
  line.answer(text, [&] { return imports_to_json(files, counts); });
  return exit_ok;
}

}  // namespace twinbench::harness
