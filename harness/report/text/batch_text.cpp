#include "report/text/batch_text.hpp"

#include <fmt/format.h>

#include "report/batch.hpp"

namespace twinbench::harness {
namespace {

const CaseRecord* case_to_show(std::span<const CaseRecord> cases) {
  for (const Status status : {Status::passed, Status::unconverged, Status::unchecked}) {
    for (const CaseRecord& record : cases) {
      if (record.status == status) {
        return &record;
      }
    }
  }
  return nullptr;
}

}  // namespace

std::string format_batch(std::span<const CaseRecord> cases, const Painter& paint) {
  const CaseRecord* shown = case_to_show(cases);
  const std::optional<Batch> batch = shown != nullptr ? batch_of(*shown) : std::nullopt;
  if (!batch || batch->metrics.empty()) {
    return "";
  }
  constexpr std::size_t most_rows = 40;
  const std::size_t stride = (batch->values->size() + most_rows - 1) / most_rows;
  std::vector<Row> rows;
  const auto add_column = [&](const std::string& name, const std::vector<double>& numbers) {
    rows.resize(1 + (numbers.size() + stride - 1) / std::max<std::size_t>(stride, 1));
    rows[0].push_back({name});
    for (std::size_t row = 1; row < rows.size(); ++row) {
      rows[row].push_back({fmt::format("{:.7g}", numbers[(row - 1) * stride])});
    }
  };
  add_column(batch->varied, *batch->values);
  for (const auto& [name, numbers] : batch->metrics) {
    add_column(name, *numbers);
  }
  const std::string thinned =
      stride > 1 ? fmt::format("; one value in {}, and --json has all", stride) : "";
  return fmt::format("\n  {}\n{}",
                     paint(fmt::format("From {} ({}){}:", shown->implementation,
                                       status_name(shown->status), thinned),
                           Style::dim),
                     format_table(rows, paint));
}

}  // namespace twinbench::harness
