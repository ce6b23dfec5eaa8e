// A run as tidy CSV.
#include <algorithm>

#include "analysis/disturbance.hpp"
#include "base/text.hpp"
#include "report/batch.hpp"
#include "report/export/exports.hpp"
#include "report/markup.hpp"

namespace twinbench::harness {
namespace {

using Cells = std::vector<std::string>;

std::string value_cell(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return csv_text(*text);
  }
  const auto* numbers = std::get_if<std::vector<double>>(&value);
  if (numbers != nullptr && numbers->size() != 1) {
    return csv_text(format_value(value));
  }
  return has_value(value) ? format_value(value) : "";
}

template <class Number>
std::string optional_cell(const std::optional<Number>& number) {
  return number ? format_number(static_cast<double>(*number)) : "";
}

/// Starts every row with what says which case it is about.
class CaseSheet {
 public:
  CaseSheet(const RunRecord& run, const Cells& own_headings) : run_(run) {
    Cells headings{"run",    "case", "problem", "implementation",
                   "device", "seed", "status",  "complete"};
    for (const CaseRecord& record : run.cases) {
      for (const auto& [name, value] : keys_of(record)) {
        keys_[name] = std::monostate();
      }
    }
    const Cells fixed = headings;
    for (const auto& [name, unused] : keys_) {
      const bool taken =
          std::ranges::count(fixed, name) + std::ranges::count(own_headings, name) > 0;
      headings.push_back(csv_text(taken ? name + ".given" : name));
    }
    text_ = join(headings, ",") + ',' + join(own_headings, ",") + '\n';
  }

  void start_case(const CaseRecord& record) {
    Cells cells{csv_text(run_.header.id),
                csv_text(record.name),
                csv_text(record.problem),
                csv_text(record.implementation),
                csv_text(record.device),
                std::to_string(record.seed),
                std::string(status_name(record.status)),
                run_.header.complete ? "true" : "false"};
    Values values = keys_of(record);
    values.insert(keys_.begin(), keys_.end());
    for (const auto& [name, value] : values) {
      cells.push_back(value_cell(value));
    }
    start_ = join(cells, ",");
  }

  void add_row(const Cells& own) { text_ += start_ + ',' + join(own, ",") + '\n'; }

  std::string finish() { return std::move(text_); }

 private:
  static Values keys_of(const CaseRecord& record) {
    Values values = record.parameters;
    values.insert(record.settings.begin(), record.settings.end());
    for (const auto& [name, value] : record.conditions) {
      values.emplace("measure." + name, value);
    }
    return values;
  }

  const RunRecord& run_;
  Values keys_;
  std::string start_;
  std::string text_;
};

std::string element(const std::vector<double>& numbers, std::size_t index) {
  return index < numbers.size() ? format_number(numbers[index]) : "";
}

}  // namespace

std::string export_rounds_csv(const RunRecord& run) {
  CaseSheet sheet(run, {"round", "calls", "compute_seconds", "total_seconds", "setup_seconds",
                        "work", "work_unit", "share_of_limit", "host_bytes", "device_bytes",
                        "joules", "flags", "device_seconds"});
  for (const CaseRecord& record : run.cases) {
    sheet.start_case(record);
    const Seconds seconds = record.seconds.value_or(Seconds{});
    const std::size_t rounds = seconds.compute.rounds.size();
    for (std::size_t round = 0; round < std::max<std::size_t>(rounds, 1); ++round) {
      const bool timed = rounds > 0;
      sheet.add_row({timed ? std::to_string(round) : "", timed ? std::to_string(record.calls) : "",
                     element(seconds.compute.rounds, round), element(seconds.total.rounds, round),
                     timed ? format_number(seconds.setup) : "",
                     record.work ? format_number(record.work->count) : "",
                     record.work ? csv_text(record.work->unit) : "",
                     record.share ? format_number(record.share->fraction()) : "",
                     optional_cell(record.memory.host_bytes),
                     optional_cell(record.memory.device_bytes), optional_cell(record.joules),
                     csv_text(join(flags_of_round(record, round), " ")),
                     seconds.device ? element(seconds.device->rounds, round) : ""});
    }
  }
  return sheet.finish();
}

std::string export_metrics_csv(const RunRecord& run) {
  CaseSheet sheet(run, {"metric", "index", "batch_value", "value"});
  for (const CaseRecord& record : run.cases) {
    sheet.start_case(record);
    const std::optional<Batch> batch = batch_of(record);
    for (const auto& [name, metric] : record.metrics) {
      const auto* numbers = std::get_if<std::vector<double>>(&metric);
      if (numbers == nullptr) {
        // A batch of one value may give plain numbers.
        const bool single = batch && batch->values->size() == 1;
        sheet.add_row(
            {csv_text(name), "", single ? element(*batch->values, 0) : "", value_cell(metric)});
        continue;
      }
      const bool by_value = batch && batch->values->size() == numbers->size();
      for (std::size_t index = 0; index < numbers->size(); ++index) {
        sheet.add_row({csv_text(name), std::to_string(index),
                       by_value ? element(*batch->values, index) : "", element(*numbers, index)});
      }
    }
  }
  return sheet.finish();
}

}  // namespace twinbench::harness
