#include "store/import/tool_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

/// The longest part of the name that starts with a year and is a date, with any time of day.
std::optional<Timestamp> time_in_name(const std::string& name) {
  constexpr std::size_t shortest = 8;
  const auto is_digit = [&](std::size_t at) {
    return at < name.size() && std::isdigit(name[at] & 0x7F) != 0;
  };
  for (std::size_t at = name.find("20"); at != std::string::npos; at = name.find("20", at + 1)) {
    const bool starts_word = at == 0 || std::isalnum(name[at - 1] & 0x7F) == 0;
    for (std::size_t end = name.size(); starts_word && end >= at + shortest; --end) {
      if (const auto time = parse_timestamp(name.substr(at, end - at)); time && !is_digit(end)) {
        return time;
      }
    }
  }
  return std::nullopt;
}

Timestamp time_written(const std::string& path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return status.st_mtim.tv_sec * Timestamp{1'000'000} + status.st_mtim.tv_nsec / 1000;
}

}  // namespace

ImportedFile ToolFile::read(ToolReader* reader) {
  try {
    reader(parse_json(outline_.strict), *this);
  } catch (const Json::parse_error& error) {
    const std::string_view read = std::string_view(outline_.strict).substr(0, error.byte - 1);
    throw InputError(fmt::format("{}:{}: it is not JSON: {}", file_.path,
                                 1 + std::ranges::count(read, '\n'), error.what()));
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}:{}: {}", file_.path, line_, error.what()));
  }
  return std::move(file_);
}

void ToolFile::look_at(std::string_view key) {
  const std::string_view text = outline_.strict;
  const std::size_t at = text.find(fmt::format("\"{}\"", key));
  line_ = 1 + (at == std::string_view::npos ? 0 : std::ranges::count(text.substr(0, at), '\n'));
}

void ToolFile::each_of(const Json& root, const char* key,
                       const std::function<void(const Json&)>& take) {
  look_at(key);
  const Json& rows = member(root, key, &Json::is_array, "a list");
  const auto spans = outline_.lists.find(key);
  if (rows.empty() || spans == outline_.lists.end() || spans->second.size() != rows.size()) {
    throw std::invalid_argument(fmt::format("expected '{}' to list objects, at least one", key));
  }
  for (std::size_t index = 0; index < rows.size(); ++index) {
    line_ = spans->second[index].line;
    take(rows[index]);
  }
}

Occasion& ToolFile::set_occasion(std::string_view tool, std::optional<Timestamp> time) {
  if (time) {
    return file_.occasions.emplace_back(
        Occasion{fmt::format("{} {}", tool, *time), *time, options_.commit});
  }
  // A copy has another time of writing, and must still be known by its content.
  time = options_.date ? options_.date : time_in_name(std::filesystem::path(file_.path).stem());
  return file_.occasions.emplace_back(Occasion{
      fmt::format("{} {} {}", tool, digest_text(without_spaces(outline_.strict)), time.value_or(0)),
      time ? *time : time_written(file_.path), options_.commit});
}

void ToolFile::add(Subject subject, ImportedValue value) {
  if (subject.name.empty()) {
    throw std::invalid_argument("the name is empty");
  }
  subject.machine = options_.machine.value_or(subject.machine);
  subject.unit = seconds_unit;
  if (const int use = ++uses_[subject]; use > 1) {
    subject.name += fmt::format(" #{}", use);
  }
  if (value.value == 0.0) {
    value = {.line = value.line, .status = Status::unchecked, .reason = "it took no time"};
  }
  value.line = value.line > 0 ? value.line : line_;
  value.subject = file_.subjects.size();
  file_.values.push_back(std::move(value));
  file_.subjects.push_back({std::move(subject)});
}

const Json& member(const Json& object, const char* key, bool (Json::*is_right)() const noexcept,
                   const char* wanted) {
  if (!object.contains(key) || !(object[key].*is_right)()) {
    throw std::invalid_argument(fmt::format("expected '{}', with {}", key, wanted));
  }
  return object[key];
}

std::string text_member(const Json& object, const char* key, const char* fallback) {
  return fallback != nullptr && !object.contains(key)
             ? fallback
             : member(object, key, &Json::is_string, "text").get<std::string>();
}

double time_member(const Json& object, const char* key) {
  const auto time = member(object, key, &Json::is_number, "a finite number").get<double>();
  if (time < 0) {
    throw std::invalid_argument(fmt::format("{}: it is below 0", key));
  }
  return time;
}

bool flag_member(const Json& object, const char* key) {
  return object.contains(key) && object[key] == true;
}

Timestamp require_timestamp(const char* key, const std::string& text) {
  // Google Benchmark on Windows puts the month first.
  const std::optional<Timestamp> time = parse_timestamp(text, DateOrder::month_first);
  if (!time) {
    throw std::invalid_argument(
        fmt::format("{}: {} is not a time; {}", key, quote(text), timestamp_advice));
  }
  return *time;
}

}  // namespace twinbench::harness
