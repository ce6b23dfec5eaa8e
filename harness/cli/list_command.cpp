#include "base/errors.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "report/catalog_text.hpp"
#include "report/listing_json.hpp"

namespace twinbench::harness {

int list_command(CommandLine& line) {
  line.parse();
  const Bench bench = line.open_bench();
  const Availability why_not = std::bind_front(&Bench::why_unavailable, &bench);
  line.answer([&](const Painter& paint) { return format_catalog(bench.catalog(), why_not, paint); },
              [&] { return catalog_to_json(bench.catalog()); });
  return exit_ok;
}

}  // namespace twinbench::harness
