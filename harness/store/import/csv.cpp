#include <twinbench/sdk/csv.hpp>

#include <fmt/format.h>

#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "store/import/file.hpp"

namespace twinbench::harness {
namespace {

class HistoryCsv {
 public:
  HistoryCsv(const std::string& path, const ImportOptions& options)
      : table_(path, {"time", "name", "value"}, {"unit", "commit", "better"}),
        options_(options),
        file_{path} {}

  ImportedFile read() {
    const std::vector<double> values = table_.numbers("value");
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      const std::optional<double> per_second = units_in_a_second(cell("unit", row));
      const double value = values[row] / per_second.value_or(1);
      if (!(value > 0)) {
        throw table_.error(row, fmt::format("the value {} is not a number above 0, which a ratio "
                                            "needs; correct it, or delete the row",
                                            quote(cell("value", row))));
      }
      const std::size_t subject = subject_at(row, per_second ? seconds_unit : cell("unit", row));
      file_.values.push_back(
          {table_.line(row), subject, occasion_at(row, subject), Status::passed, value});
    }
    return std::move(file_);
  }

 private:
  [[nodiscard]] std::string_view cell(std::string_view column, std::size_t row) const {
    const std::string_view text = table_.has(column) ? table_.text(column, row) : "";
    if (find_invalid_utf8(text) != std::string_view::npos) {
      throw table_.error(row, quote(text) + " is not UTF-8; save the file as CSV in UTF-8");
    }
    return text;
  }

  std::size_t subject_at(std::size_t row, std::string_view unit) {
    const std::string_view name = cell("name", row);
    if (name.empty()) {
      throw table_.error(row, "the name is empty");
    }
    const auto [entry, fresh] = subjects_.try_emplace({name, unit}, file_.subjects.size());
    if (fresh) {
      file_.subjects.push_back(
          {{std::string(name), options_.machine.value_or(""), "CSV", std::string(unit)}});
    }
    const std::string better = lower_case(cell("better", row));
    if (!better.empty() && better != "higher" && better != "lower") {
      throw table_.error(row, "better is 'lower' or 'higher', not " + quote(better));
    }
    if (!better.empty() || options_.higher_is_better) {
      std::optional<bool>& higher = file_.subjects[entry->second].higher_is_better;
      if (higher == (better == "lower")) {
        throw table_.error(row, "an earlier row has the other way as better for " + quote(name));
      }
      higher = better != "lower";
    }
    return entry->second;
  }

  /// A subject's second row at one time and commit belongs to a second occasion, and so on.
  std::size_t occasion_at(std::size_t row, std::size_t subject) {
    const std::optional<Timestamp> time = parse_timestamp(cell("time", row));
    if (!time) {
      throw table_.error(
          row, fmt::format("{} is not a time; {}", quote(cell("time", row)), timestamp_advice));
    }
    const std::string_view commit = cell("commit", row);
    Moment& moment = moments_[{*time, commit}];
    const std::size_t repeat = moment.rows[subject]++;
    if (repeat == moment.occasions.size()) {
      moment.occasions.push_back(file_.occasions.size());
      file_.occasions.push_back({fmt::format("csv {} {} {}", *time, repeat, commit), *time,
                                 commit.empty() ? options_.commit : std::string(commit)});
    }
    return moment.occasions[repeat];
  }

  struct Moment {
    std::vector<std::size_t> occasions;
    std::map<std::size_t, std::size_t> rows;  // of each subject
  };

  sdk::CsvTable table_;
  const ImportOptions& options_;
  ImportedFile file_;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> subjects_;
  std::map<std::pair<Timestamp, std::string_view>, Moment> moments_;
};

}  // namespace

ImportedFile read_history_csv(const std::string& path, const ImportOptions& options) {
  try {
    return HistoryCsv(path, options).read();
  } catch (const sdk::CsvError& error) {
    throw InputError(error.what());
  }
}

}  // namespace twinbench::harness
