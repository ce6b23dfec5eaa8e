// Which columns of a history's table hold what.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace twinbench::harness {

/// Headings as the file has them. One that is empty stands for no column.
struct HistoryColumns {
  std::vector<std::string>
      times{};  ///< the first is the time, or the second if that is only a time of day
  std::string name{};
  std::string value{};
  std::string unit{};
  std::string commit{};
  std::string better{};
  std::string unit_of_value{};  ///< as in the heading "time (ms)"
  std::vector<std::string> others{};
};

/// Throws `InputError` if no line is such a header.
HistoryColumns find_history_columns(const std::string& path, std::string_view text);

}  // namespace twinbench::harness
