#include "base/errors.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "report/catalog_text.hpp"
#include "report/listing_json.hpp"

namespace twinbench::harness {

int describe_command(CommandLine& line) {
  line.parse();
  const Bench bench = line.open_bench();
  const Catalog& catalog = bench.catalog();
  const std::string name = line.operand();
  const Problem& problem = catalog.problem(name);
  const Availability why_not = std::bind_front(&Bench::why_unavailable, &bench);
  line.answer(
      [&](const Painter& paint) { return format_problem(problem, catalog, why_not, paint); },
      [&] { return problem_to_json(problem, catalog); });
  return exit_ok;
}

}  // namespace twinbench::harness
