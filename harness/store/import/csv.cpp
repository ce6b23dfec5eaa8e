#include <twinbench/sdk/csv.hpp>

#include <fmt/format.h>

#include <map>

#include <array>
#include <cmath>
#include "base/errors.hpp"
#include "base/text.hpp"
#include "store/import/csv_columns.hpp"
#include "store/import/file.hpp"
#include "store/units.hpp"

namespace twinbench::harness {
namespace {

class HistoryCsv {
 public:
  HistoryCsv(const std::string& path, HistoryColumns columns, const ImportOptions& options)
      : columns_(std::move(columns)),
        table_(path, {columns_.times[0], columns_.name, columns_.value}, optional_columns()),
        options_(options),
        file_{path} {}

  ImportedFile read() {
    const std::vector<double> values = table_.numbers(columns_.value);
    const std::vector<Timestamp> times = read_times();
    find_unit_column();
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      if (std::isnan(values[row])) {
        ++file_.missing;
        continue;
      }
      const std::string_view unit =
          cell(columns_.unit, row).empty() ? columns_.unit_of_value : cell(columns_.unit, row);
      const std::optional<double> per_second = units_in_a_second(unit);
      const double value = values[row] / per_second.value_or(1);
      if (!(value > 0)) {
        throw table_.error(row, fmt::format("the value {} is not a number above 0, which a ratio "
                                            "needs; correct it, or delete the row",
                                            quote(cell(columns_.value, row))));
      }
      const std::size_t subject = subject_at(row, per_second ? seconds_unit : unit);
      file_.values.push_back({table_.line(row), subject, occasion_at(row, times[row], subject),
                              Status::passed, value});
    }
    if (file_.values.empty()) {
      throw table_.error(0, "every value from here on is missing");
    }
    return std::move(file_);
  }

 private:
  [[nodiscard]] std::vector<std::string> optional_columns() const {
    std::vector<std::string> names = columns_.others;
    names.insert(names.end(), {columns_.unit, columns_.commit, columns_.better});
    names.insert(names.end(), columns_.times.begin() + 1, columns_.times.end());
    std::erase(names, "");
    return names;
  }

  /// Whatever it is called, a column of units must not be passed over.
  void find_unit_column() {
    for (const std::string& other : columns_.others) {
      std::size_t row = 0;
      while (columns_.unit.empty() && row < table_.rows() &&
             (base_unit(table_.text(other, row)).name == seconds_unit ||
              is_rate(table_.text(other, row)))) {
        ++row;
      }
      columns_.unit = row == table_.rows() ? other : columns_.unit;
    }
  }

  [[nodiscard]] std::string time_text(std::size_t row) const {
    const std::string first(cell(columns_.times[0], row));
    const bool is_clock = columns_.times.size() > 1 && first.find(':') <= 2;
    return is_clock ? fmt::format("{} {}", cell(columns_.times[1], row), first) : first;
  }

  /// A spreadsheet counts days from the end of 1899. Those of the years 2000 to 2099 are taken so.
  static std::optional<Timestamp> time_of(const std::string& text, DateOrder order) {
    constexpr double days_to_1970 = 25'569;
    const auto days =
        sdk::detail::read_number(text, text.find(',') == std::string::npos ? '.' : ',');
    if (days && *days >= 36'526 && *days < 73'051) {
      return std::llround((*days - days_to_1970) * sdk::detail::seconds_in_a_day) * 1'000'000;
    }
    return parse_timestamp(text, order);
  }

  /// One order of day and month must fit all the rows, and the other none or with the same result.
  [[nodiscard]] std::vector<Timestamp> read_times() const {
    std::array<std::vector<Timestamp>, 2> readings;
    for (const bool day_first : {false, true}) {
      std::map<std::string, std::optional<Timestamp>> known;
      for (std::vector<Timestamp>& times = readings.at(day_first ? 1 : 0);
           times.size() < table_.rows();) {
        const auto [entry, fresh] = known.try_emplace(time_text(times.size()));
        if (fresh) {
          entry->second =
              time_of(entry->first, day_first ? DateOrder::day_first : DateOrder::month_first);
        }
        if (!entry->second) {
          break;
        }
        times.push_back(*entry->second);
      }
    }
    const std::vector<Timestamp>& longer =
        readings.at(readings[1].size() > readings[0].size() ? 1 : 0);
    if (longer.size() < table_.rows()) {
      throw table_.error(
          longer.size(),
          fmt::format("{} is not a time; {}", quote(time_text(longer.size())), timestamp_advice));
    }
    if (readings[0].size() == readings[1].size() && readings[0] != readings[1]) {
      const std::size_t row =
          std::ranges::mismatch(readings[0], readings[1]).in1 - readings[0].begin();
      throw table_.error(
          row, fmt::format("{} may have the day or the month first, and no row shows which; {}",
                           quote(time_text(row)), timestamp_advice));
    }
    return longer;
  }

  [[nodiscard]] std::string_view cell(std::string_view column, std::size_t row) const {
    const std::string_view text = table_.has(column) ? table_.text(column, row) : "";
    if (find_invalid_utf8(text) != std::string_view::npos) {
      throw table_.error(row, quote(text) + " is not UTF-8; save the file as CSV in UTF-8");
    }
    return text;
  }

  std::size_t subject_at(std::size_t row, std::string_view unit) {
    const std::string_view name = cell(columns_.name, row);
    if (name.empty()) {
      throw table_.error(row, "the name is empty");
    }
    const auto [entry, fresh] = subjects_.try_emplace({name, unit}, file_.subjects.size());
    if (fresh) {
      file_.subjects.push_back(
          {{std::string(name), options_.machine.value_or(""), "CSV", std::string(unit)}});
    }
    const std::string better = lower_case(cell(columns_.better, row));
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
  std::size_t occasion_at(std::size_t row, Timestamp time, std::size_t subject) {
    const std::string_view commit = cell(columns_.commit, row);
    Moment& moment = moments_[{time, commit}];
    const std::size_t repeat = moment.rows[subject]++;
    if (repeat == moment.occasions.size()) {
      moment.occasions.push_back(file_.occasions.size());
      file_.occasions.push_back({fmt::format("csv {} {} {}", time, repeat, commit), time,
                                 commit.empty() ? options_.commit : std::string(commit)});
    }
    return moment.occasions[repeat];
  }

  struct Moment {
    std::vector<std::size_t> occasions;
    std::map<std::size_t, std::size_t> rows;  // of each subject
  };

  HistoryColumns columns_;
  sdk::CsvTable table_;
  const ImportOptions& options_;
  ImportedFile file_;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> subjects_;
  std::map<std::pair<Timestamp, std::string_view>, Moment> moments_;
};

}  // namespace

ImportedFile read_history_csv(const std::string& path, std::string_view text,
                              const ImportOptions& options) {
  try {
    return HistoryCsv(path, find_history_columns(path, text), options).read();
  } catch (const sdk::CsvError& error) {
    throw InputError(error.what());
  }
}

}  // namespace twinbench::harness
