// The SDK's `CsvTable`, as a problem uses it and as `import` does.
#pragma once

#include <twinbench/sdk/csv.hpp>

#include <optional>

#include "base/value.hpp"
#include "fuzz/import_reader.hpp"

namespace twinbench::tests {

/// The column's rows with their lines, or nothing for a refusal.
inline std::optional<std::string> csv_outcome(const std::string& bytes, const std::string& column) {
  const FileInMemory file(bytes);
  try {
    const sdk::CsvTable table = column.empty() ? sdk::CsvTable(file.path())
                                               : sdk::CsvTable(file.path(), {column}, {"unit"});
    const std::vector<double> numbers = table.numbers(column);
    require_that(!numbers.empty() && numbers.size() == table.rows(), "each row has a number");
    std::string listing;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      require_that(!std::isinf(numbers[row]), "no number is infinite");
      require_that(table.line(row) > (row == 0 ? 1 : table.line(row - 1)), "lines ascend");
      listing += std::to_string(table.line(row)) + ' ' + harness::format_number(numbers[row]) + ' ';
      listing.append(table.has("unit") ? table.text("unit", row) : "").push_back('\n');
    }
    return listing;
  } catch (const sdk::CsvError& error) {
    refusal_naming(file.path(), error);
    return std::nullopt;
  }
}

inline bool check_csv(const std::string& bytes) {
  const bool imported = check_import(FileInMemory(bytes).path());
  const std::optional<std::string> named = csv_outcome(bytes, "value");
  if (is_unix_text(bytes)) {
    require_that(csv_outcome(as_windows_text(bytes), "value") == named,
                 "a byte-order mark and CRLF change nothing", named.value_or("refused"));
  }
  return csv_outcome(bytes, "") || named || imported;
}

inline FuzzedReader csv_reader() {
  using std::string_literals::operator""s;
  const std::string history =
      "time,name,value,unit,commit,better\n2026-01-31T02:00:00Z,sort,1.5,ms,abc,lower\n"
      "1769824800,\"a, \"\"b\"\"\",2e3,ops,,Higher\n2026/2/1 3:04:05.6 pm +01:00,c,7,,,\n";
  return {check_csv,
          {history,
           "A title\r\n\r\nTime;Name;Value\r\n31.01.2026 02:00;sort;1,5\r\n1.2.2026;sort;2\r\n",
           "year\tvalue\n1871\t1120\n1872\tNA\n1873\t-9.63e2\n", "flow\n1\n+2.5\nnan\n",
           "\xFF\xFEv\0\n\0\x31\0\n\0"s},
          {",",
           ";",
           "\t",
           "\"",
           "\"\"",
           "\n",
           "\r\n",
           " ",
           "NA",
           "1,234",
           "1.234",
           "1e308",
           "5e-324",
           "-",
           "inf",
           "Total",
           "value",
           "ns",
           "1970-01-01T00:00+14",
           "9999-12-31 23:59-14",
           "\xEF\xBB\xBF",
           "\xFE\xFF",
           "\xC3"}};
}

}  // namespace twinbench::tests
