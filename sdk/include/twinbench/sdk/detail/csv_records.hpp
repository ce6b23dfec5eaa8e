// From a file's bytes to records of cells.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <locale>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::sdk::detail {

/// A fault at a line, or with line 0 in the file as a whole.
struct CsvFault : std::runtime_error {
  CsvFault(std::size_t at, const std::string& cause) : std::runtime_error(cause), line(at) {}
  std::size_t line;
};

/// Drops a byte order mark, and turns UTF-16, which spreadsheets call Unicode text, into UTF-8.
inline std::string without_byte_order_mark(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) {
    return bytes.substr(3);
  }
  const bool little = bytes.starts_with("\xFF\xFE");
  if (!little && !bytes.starts_with("\xFE\xFF")) {
    return bytes;
  }
  std::u16string units;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    const auto byte = [&](bool second) {
      return static_cast<std::uint8_t>(bytes[at + (second ? 1 : 0)]);
    };
    units += static_cast<char16_t>(byte(little) << 8 | byte(!little));
  }
  // The standard library converts it, so that a plugin needs no other library.
  using Converter = std::codecvt<char16_t, char8_t, std::mbstate_t>;
  constexpr std::size_t most_bytes_per_unit = 3;
  std::u8string text(most_bytes_per_unit * units.size(), 0);
  std::mbstate_t state{};
  const char16_t* read = nullptr;
  char8_t* written = nullptr;
  std::use_facet<Converter>(std::locale::classic())
      .out(state, units.data(), units.data() + units.size(), read, text.data(),
           text.data() + text.size(), written);
  if (bytes.size() % 2 != 0 || read != units.data() + units.size()) {
    throw CsvFault(0, "it is UTF-16, but has only half of a character");
  }
  return {text.data(), written};
}

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Ignores the case of ASCII letters, whatever the locale is.
inline bool same_name(std::string_view left, std::string_view right) {
  const auto lower = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter | ' ' : letter;
  };
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [&](char one, char other) { return lower(one) == lower(other); });
}

inline bool is_any_of(std::string_view text, std::initializer_list<std::string_view> names) {
  return std::any_of(names.begin(), names.end(),
                     [&](std::string_view name) { return same_name(text, name); });
}

/// Splits text as RFC 4180 says, but with any line ending, and trims the cells. With a line feed as
/// the delimiter, each line is one cell. With a space, any run of spaces is one delimiter.
class CsvRecords {
 public:
  CsvRecords(std::string_view text, char delimiter, std::size_t first_line = 1)
      : rest_(text), delimiter_(delimiter), next_line_(first_line) {}

  /// False at the end of the text.
  bool next() {
    cells_.clear();
    quoted_ = false;
    line_ = next_line_;
    if (rest_.empty()) {
      return false;
    }
    cells_.push_back(take_cell());
    first_quoted_ = quoted_;
    while (!rest_.empty() && !take_line_end()) {
      constexpr std::size_t most_columns = 1'000'000;
      if (cells_.size() == most_columns) {
        throw CsvFault(line_, "it has more than a million columns");
      }
      rest_.remove_prefix(1);
      cells_.push_back(take_cell());
    }
    if (delimiter_ == ' ' && cells_.size() > 1 && cells_.back().empty() && !last_quoted_) {
      cells_.pop_back();  // the line ends in spaces
    }
    return true;
  }

  [[nodiscard]] const std::vector<std::string>& cells() const { return cells_; }
  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] char delimiter() const { return delimiter_; }
  [[nodiscard]] bool begins_with_quote() const { return first_quoted_; }

  /// The number of cells up to the last that is not empty.
  [[nodiscard]] std::size_t filled() const {
    const auto last = std::find_if(cells_.rbegin(), cells_.rend(),
                                   [](const std::string& cell) { return !cell.empty(); });
    return static_cast<std::size_t>(cells_.rend() - last);
  }

  /// Whether the line has nothing on it, not even a delimiter or a pair of quotes.
  [[nodiscard]] bool blank() const { return cells_.size() == 1 && cells_[0].empty() && !quoted_; }

 private:
  bool take_line_end() {
    if (rest_.front() != '\r' && rest_.front() != '\n') {
      return false;
    }
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++next_line_;
    return true;
  }

  std::string_view take_bare() {
    const auto end = std::find_if(rest_.begin(), rest_.end(), [&](char letter) {
      return letter == delimiter_ || letter == '\r' || letter == '\n';
    });
    const std::string_view bare(rest_.begin(), end);
    rest_.remove_prefix(bare.size());
    return trimmed(bare);
  }

  std::string take_cell() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    last_quoted_ = rest_.starts_with('"');
    if (!last_quoted_) {
      return std::string(take_bare());
    }
    quoted_ = true;
    const std::size_t opened = next_line_;
    std::string cell;
    for (rest_.remove_prefix(1); !rest_.starts_with('"') || rest_.starts_with("\"\"");) {
      if (rest_.empty()) {
        throw CsvFault(opened, "a quote opens here and never closes");
      }
      if (take_line_end()) {
        cell += '\n';
      } else {
        cell += rest_.front();
        rest_.remove_prefix(rest_.starts_with('"') ? 2 : 1);
      }
    }
    rest_.remove_prefix(1);
    if (!take_bare().empty()) {
      throw CsvFault(opened, "a quoted cell has text after its closing quote");
    }
    return std::string(trimmed(cell));
  }

  std::string_view rest_;
  char delimiter_;
  std::size_t next_line_;
  std::size_t line_ = 0;
  bool quoted_ = false;
  bool first_quoted_ = false;
  bool last_quoted_ = false;
  std::vector<std::string> cells_;
};

}  // namespace twinbench::sdk::detail
