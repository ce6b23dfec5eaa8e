#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "report/run_text.hpp"
#include "store/run_json.hpp"
#include "store/store.hpp"

namespace twinbench::harness {
namespace {

RunRecord find_run(const std::string& name, const std::string& store) {
  constexpr std::size_t largest_run = std::size_t{1} << 30;
  if (name != "latest" && std::filesystem::exists(name)) {
    return run_from_json(read_input_file(name, largest_run), name);
  }
  if (!std::filesystem::exists(store)) {
    throw InputError(fmt::format("{}there is no store {}; run a spec, or give --store",
                                 name.empty() ? "" : quote(name) + " is no file, and ", store));
  }
  return Store(store, false).load(name == "latest" ? "" : name);
}

}  // namespace

int show_command(CommandLine& line) {
  line.parse();
  const RunRecord run = find_run(line.operand(), line.store_path());
  line.answer([&](const Painter& paint) { return format_run(run, paint); },
              [&] { return run_to_json(run); });
  return exit_ok;
}

}  // namespace twinbench::harness
