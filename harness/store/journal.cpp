#include "store/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "record/json.hpp"
#include "record/run_json.hpp"

namespace twinbench::harness {
namespace {

// A line is {"run": HEADER} or {"first": PLACE, "cases": [CASE, ...]}.
constexpr std::string_view header_opening = R"({"run":)";

void apply_line(std::string_view line, const std::string& where, std::optional<RunRecord>& run) {
  const Json entry = parse_json(line);
  if (entry.contains("run")) {
    (run ? *run : run.emplace()).header = header_from_json(json_line(entry["run"]), where);
    return;
  }
  auto place = entry.at("first").get<std::size_t>();
  if (!run || place > run->cases.size()) {
    throw InputError(where + ": a line before it is missing");
  }
  for (const Json& one : entry.at("cases")) {
    run->cases.resize(std::max(run->cases.size(), place + 1));
    run->cases[place++] = case_from_json(json_line(one), where);
  }
}

}  // namespace

Journal::Journal(std::filesystem::path path) : path_(std::move(path)) {
  require_writable(path_);
  file_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (file_.get() < 0) {
    throw_system_error("cannot write " + path_.string());
  }
  // A file system without locks gives another error.
  if (flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw std::runtime_error("another process is adding to " + path_.string());
  }
  static_cast<void>(read_journal(path_));
  if (ftruncate(file_.get(), static_cast<off_t>(read_whole(file_.get()).rfind('\n') + 1)) != 0) {
    throw_system_error("cannot write " + path_.string());
  }
}

void Journal::append(const std::string& line) const {
  try {
    write_all(file_.get(), line + '\n');
    if (fsync(file_.get()) != 0) {
      throw_system_error("fsync");
    }
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + path_.string());
  }
}

void Journal::put_header(const RunHeader& header) const {
  append(fmt::format("{}{}}}", header_opening, header_to_json(header)));
}

void Journal::put_cases(std::size_t first, std::span<const CaseRecord> cases) const {
  std::vector<std::string> texts(cases.size());
  std::ranges::transform(cases, texts.begin(), case_to_json);
  append(fmt::format(R"({{"first":{},"cases":[{}]}})", first, join(texts, ",")));
}

std::optional<RunRecord> read_journal(const std::filesystem::path& path) {
  std::optional<RunRecord> run;
  const std::string text = exists(path) ? read_input_file(path, largest_run_bytes) : "";
  if (!header_opening.starts_with(std::string_view(text).substr(0, header_opening.size()))) {
    throw InputError(path.string() + " is not a twinbench journal");
  }
  std::size_t number = 1;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string::npos;
       start = end + 1) {
    const std::string where = fmt::format("{}:{}", path.string(), number++);
    try {
      apply_line(std::string_view(text).substr(start, end - start), where, run);
    } catch (const InputError&) {
      throw;
    } catch (const std::exception& error) {
      throw InputError(fmt::format("{}: the journal is damaged: {}", where, error.what()));
    }
  }
  return run;
}

}  // namespace twinbench::harness
