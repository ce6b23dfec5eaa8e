// Google Benchmark's JSON. In old files a row has no `run_type`, so that only the end of its name
// shows it to be an aggregate, and in the oldest it has no `time_unit`.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/intervals.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "record/json.hpp"
#include "store/import/file.hpp"

namespace twinbench::harness {
namespace {

/// The rows of one benchmark.
struct Repetitions {
  std::size_t line = 0;
  std::map<std::string, std::vector<double>> seconds{};  // by aggregate; "" for the repetitions
  Status status = Status::passed;
  std::string reason{};
  std::vector<std::string> flags{};  // which twinbench's own export gives
};

const Json& member(const Json& object, const char* key, bool (Json::*is_right)() const noexcept,
                   const char* wanted) {
  if (!object.contains(key) || !(object[key].*is_right)()) {
    throw std::invalid_argument(fmt::format("expected '{}', with {}", key, wanted));
  }
  return object[key];
}

std::string text_member(const Json& object, const char* key, const char* fallback = nullptr) {
  return fallback != nullptr && !object.contains(key)
             ? fallback
             : member(object, key, &Json::is_string, "text").get<std::string>();
}

bool flag_member(const Json& object, const char* key) {
  return object.contains(key) && object[key] == true;
}

/// The benchmark's name, and the aggregate that the row holds, if any. `names` are all rows'.
std::pair<std::string, std::string> identify(const Json& row, const std::set<std::string>& names) {
  const std::string name = text_member(row, "name");
  if (text_member(row, "run_type", "") == "iteration") {
    return {name, ""};
  }
  const std::size_t cut = name.rfind('_');
  const std::string base = name.substr(0, cut);
  const std::string ending = cut == std::string::npos ? "" : name.substr(cut + 1);
  if (row.contains("run_type")) {
    return {text_member(row, "run_name", base.c_str()),
            text_member(row, "aggregate_name", ending.c_str())};
  }
  // A benchmark may be called `rolling_mean`, but then no `rolling_stddev` need follow.
  const bool statistic = (ending == "mean" || ending == "median" || ending == "stddev") &&
                         names.contains(base + "_stddev") && names.contains(base + "_mean");
  return statistic || ending == "BigO" || ending == "RMS" ? std::pair(base, ending)
                                                          : std::pair(name, std::string());
}

void take_row(const Json& row, const std::string& aggregate, Repetitions& found) {
  if (flag_member(row, "error_occurred")) {
    found.status = Status::failed;
    found.reason = text_member(row, "error_message", "");
  } else if (flag_member(row, "skipped")) {
    found.status = Status::skipped;
    found.reason = text_member(row, "skip_message", "");
  } else {
    const std::string unit = text_member(row, "time_unit", "ns");
    const std::optional<double> per_second = units_in_a_second(unit);
    if (!per_second) {
      throw std::invalid_argument(fmt::format("time_unit: {} is no unit of time", quote(unit)));
    }
    const auto time = member(row, "real_time", &Json::is_number, "a finite number").get<double>();
    if (time < 0) {
      throw std::invalid_argument("real_time: it is below 0");
    }
    found.seconds[aggregate].push_back(time / *per_second);
    found.flags = split_words(text_member(row, "twinbench_disturbed", ""));
  }
}

ImportedValue value_of(const Repetitions& found, std::size_t subject) {
  ImportedValue imported{found.line,   subject,      0,          found.status,
                         std::nullopt, found.reason, found.flags};
  for (const char* source : {"", "median", "mean"}) {
    if (found.status == Status::passed && !imported.value && found.seconds.contains(source)) {
      imported.value = estimate_median(found.seconds.at(source)).median;
    }
  }
  if (imported.value == 0.0) {
    return {found.line, subject, 0, Status::unchecked, std::nullopt, "it took no time"};
  }
  return imported;
}

/// The processors and their caches. The clock varies with the load, and hosts come and go in CI.
std::string kind_of_machine(const Json& context) {
  const auto count = [](const Json& object, const char* key) {
    return format_number(member(object, key, &Json::is_number, "a number").get<double>());
  };
  std::string kind = context.contains("num_cpus") ? count(context, "num_cpus") + " CPUs" : "";
  std::vector<std::string> sizes;
  for (const Json& cache : context.value("caches", Json::array())) {
    sizes.push_back(count(cache, "size"));
  }
  return sizes.empty() ? kind : fmt::format("{}, caches of {} bytes", kind, join(sizes, "/"));
}

Timestamp time_of(const Json& context) {
  std::string date = text_member(context, "date");
  const std::string given = date;
  if (date.size() > 8 && date[2] == '/' && date[5] == '/' && date[8] == ' ') {  // %x, on Windows
    date = fmt::format("20{}/{}{}", date.substr(6, 2), date.substr(0, 5), date.substr(8));
  }
  const std::optional<Timestamp> time = parse_timestamp(date);
  if (!time) {
    throw std::invalid_argument(
        fmt::format("date: {} is not a time; {}", quote(given), timestamp_advice));
  }
  return *time;
}

/// The line on which a key first stands.
std::size_t line_of_key(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  return 1 + (at == std::string_view::npos ? 0 : std::ranges::count(text.substr(0, at), '\n'));
}

}  // namespace

ImportedFile read_google_benchmark(const std::string& path, const JsonOutline& outline,
                                   const ImportOptions& options) {
  ImportedFile file{path};
  std::size_t line = 1;
  try {
    const Json root = Json::parse(outline.strict);
    const Json& context = member(root, "context", &Json::is_object, "an object");
    const Json& rows = member(root, "benchmarks", &Json::is_array, "a list");
    line = line_of_key(outline.strict, "\"date\"");
    const Timestamp time = time_of(context);
    file.occasions.push_back({fmt::format("gbench {}", time), time, options.commit});

    line = line_of_key(outline.strict, "\"context\"");
    const std::string machine = options.machine ? *options.machine : kind_of_machine(context);

    line = line_of_key(outline.strict, "\"benchmarks\"");
    const auto spans = outline.lists.find("benchmarks");
    if (rows.empty() || spans == outline.lists.end() || spans->second.size() != rows.size()) {
      throw std::invalid_argument("expected 'benchmarks' to list objects, at least one");
    }
    std::set<std::string> names;
    for (std::size_t index = 0; index < rows.size(); ++index) {
      line = spans->second[index].line;
      names.insert(text_member(rows[index], "name"));
    }
    std::map<std::string, Repetitions> benchmarks;
    for (std::size_t index = 0; index < rows.size(); ++index) {
      line = spans->second[index].line;
      const auto [name, aggregate] = identify(rows[index], names);
      if (aggregate.empty() || aggregate == "median" || aggregate == "mean") {
        if (name.empty()) {
          throw std::invalid_argument("the name is empty");
        }
        take_row(rows[index], aggregate,
                 benchmarks.try_emplace(name, Repetitions{line}).first->second);
      }
    }
    for (const auto& [name, found] : benchmarks) {
      file.values.push_back(value_of(found, file.subjects.size()));
      file.subjects.push_back({{name, machine, "Google Benchmark", seconds_unit}});
    }
  } catch (const Json::parse_error& error) {
    const std::string_view read = std::string_view(outline.strict).substr(0, error.byte - 1);
    throw InputError(fmt::format("{}:{}: it is not JSON: {}", path,
                                 1 + std::ranges::count(read, '\n'), error.what()));
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}:{}: {}", path, line, error.what()));
  }
  return file;
}

}  // namespace twinbench::harness
