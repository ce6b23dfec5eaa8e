// Cells that say when a row was observed. They are read only as far as is needed to put rows in
// order, so any spelling of a date will do.
#pragma once

#include <twinbench/sdk/detail/csv_rows.hpp>

#include <array>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace twinbench::sdk::detail {

/// Numbers that compare as the times do, the weightiest first.
using TimeKey = std::vector<double>;

inline bool is_letter(char letter) {
  return (letter | ' ') >= 'a' && (letter | ' ') <= 'z';
}

/// The runs of letters in a cell.
inline std::vector<std::string_view> words_in(std::string_view cell) {
  std::vector<std::string_view> words;
  for (auto at = cell.begin(); (at = std::find_if(at, cell.end(), is_letter)) != cell.end();) {
    const auto end = std::find_if_not(at, cell.end(), is_letter);
    words.emplace_back(std::exchange(at, end), end);
  }
  return words;
}

/// From 1 for an English month's name or its start, and otherwise 0.
inline int month_number(std::string_view word) {
  constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  const auto* found = std::find_if(months.begin(), months.end(), [&](std::string_view month) {
    return word.size() >= 3 && same_name(word, month.substr(0, word.size()));
  });
  return found == months.end() ? 0 : static_cast<int>(found - months.begin()) + 1;
}

/// The units of time that a heading may name, the longest first. The last stands for any count.
enum class TimeUnit : std::uint8_t { year, quarter, month, week, day, hour, minute, count };

inline std::optional<TimeUnit> time_unit_named(std::string_view heading) {
  const std::vector<std::string_view> words = words_in(heading);
  const auto names = [&](std::initializer_list<std::string_view> spellings) {
    return !words.empty() && is_any_of(words[0], spellings) &&
           (words.size() == 1 ||
            is_any_of(words[1], {"number", "no", "index", "of", "s", "h", "d"}));
  };
  const std::array found{names({"year", "yr"}),
                         names({"quarter"}),
                         names({"month"}),
                         names({"week", "wk", "epiweek"}),
                         names({"day", "doy"}),
                         names({"hour"}),
                         names({"minute"}),
                         names({"date", "time", "t", "datetime", "timestamp", "step", "period"})};
  const auto place = std::find(found.begin(), found.end(), true) - found.begin();
  return place < std::ssize(found) ? std::optional(static_cast<TimeUnit>(place)) : std::nullopt;
}

/// A cell with the numbers of a date, or of a time of day, or both.
class WrittenTime {
 public:
  explicit WrittenTime(std::string_view cell) {
    const std::size_t colon = cell.find(':');
    const std::size_t clock =
        colon == std::string_view::npos
            ? cell.size()
            : colon - std::min<std::size_t>(
                          colon, colon > 1 && begins_with_digit(cell.substr(colon - 2)) ? 2 : 1);
    date_ = numbers_in(cell.substr(0, clock));
    read_clock(cell.substr(clock));
    for (const std::string_view word : words_in(cell.substr(0, clock))) {
      month_ = std::max(month_, month_number(word));
      is_known_ =
          is_known_ && (month_number(word) > 0 || time_unit_named(word) || is_weekday(word) ||
                        is_any_of(word, {"w", "q", "m", "st", "nd", "rd", "th", "at"}));
      is_labelled_ = true;
    }
    is_known_ = is_known_ && date_.size() <= 3 && (!date_.empty() || month_ > 0 || has_clock_) &&
                (is_labelled_ || has_clock_ || date_.size() == 3 ||
                 (date_.size() == 2 && (date_[0] > 999 || date_[1] > 999)));
  }

  /// A plain number is not taken for one, since it may be anything.
  [[nodiscard]] bool is_time() const { return is_known_; }

  /// Whether its numbers come round again, as they do without a whole year.
  [[nodiscard]] bool may_wrap() const {
    return std::none_of(date_.begin(), date_.end(), [](double number) { return number > 999; });
  }

  /// Nothing if it is no date with the day before the month, or after it, as `day_first` says.
  [[nodiscard]] std::optional<TimeKey> key(bool day_first) const {
    TimeKey key = date_;
    const bool year_first = !key.empty() && key[0] > 31;
    if (month_ > 0 && key.size() == 2) {
      key = {key[year_first ? 0 : 1], static_cast<double>(month_), key[year_first ? 1 : 0]};
    } else if (month_ > 0) {
      key.insert(year_first ? key.end() : key.begin(), month_);
    } else if (key.size() == 3 && !year_first) {
      key = {key[2], key[day_first ? 1 : 0], key[day_first ? 0 : 1]};
    } else if (key.size() == 2 && !year_first) {
      key = {key[1], key[0]};
    }
    if (key.size() == 3 && (key[1] > 12 || key[2] > 31)) {
      return std::nullopt;
    }
    key.push_back(seconds_);
    return key;
  }

 private:
  static bool is_weekday(std::string_view word) {
    return is_any_of(word.substr(0, 3), {"mon", "tue", "wed", "thu", "fri", "sat", "sun"});
  }

  static std::vector<double> numbers_in(std::string_view text) {
    std::vector<double> numbers;
    for (std::size_t at = 0;
         (at = text.find_first_of("0123456789", at)) != std::string_view::npos;) {
      const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
      numbers.push_back(read_number(text.substr(at, end - at), '.').value_or(0));
      at = end;
    }
    return numbers;
  }

  void read_clock(std::string_view text) {
    has_clock_ = !text.empty();
    const std::size_t zone = std::min(text.find_first_of("+-"), text.size());
    std::vector<double> parts = numbers_in(text.substr(0, zone));
    parts.resize(3);
    for (const std::string_view word : words_in(text)) {
      if (is_any_of(word, {"am", "pm"})) {
        parts[0] = std::fmod(parts[0], 12) + (same_name(word, "pm") ? 12 : 0);
      }
    }
    seconds_ = (parts[0] * 60 + parts[1]) * 60 + parts[2];
    if (const std::size_t point = text.find('.'); point < zone) {
      const std::size_t end = text.find_first_not_of("0123456789", point + 1);
      seconds_ += read_number(text.substr(point, end - point), '.').value_or(0);
    }
    // Zones matter only on the night on which clocks go back, and so within one day.
    if (const std::vector<double> offset = numbers_in(text.substr(zone)); !offset.empty()) {
      const double hours = offset[0] >= 100 ? std::floor(offset[0] / 100) : offset[0];
      seconds_ -= (text[zone] == '-' ? -hours : hours) * 3600;
    }
  }

  std::vector<double> date_;
  int month_ = 0;
  double seconds_ = 0;
  bool has_clock_ = false;
  bool is_labelled_ = false;
  bool is_known_ = true;
};

/// Whether a cell of this column holds a time: a date, or a number under a heading such as "year".
inline bool holds_time(const CsvColumn& column, std::size_t row) {
  if (read_number(column[row], '.') || read_number(column[row], ',')) {
    return time_unit_named(column.heading).has_value();
  }
  return WrittenTime(column[row]).is_time();
}

/// Whether most of the first cells do.
inline bool is_time_column(const CsvColumn& column) {
  constexpr std::size_t looked_at = 100;
  const std::size_t rows = std::min(column.rows(), looked_at);
  std::size_t times = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    times += holds_time(column, row) ? 1 : 0;
  }
  return 2 * times > rows;
}

}  // namespace twinbench::sdk::detail
