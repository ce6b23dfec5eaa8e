#include "report/text/progress_text.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

#include "base/text.hpp"
#include "report/labels.hpp"
#include "report/quantities.hpp"

namespace twinbench::harness {
namespace {

constexpr const char* clear_line = "\r\x1b[K";

bool draws_on_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_width() {
  constexpr std::size_t usual = 80;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual;
}

class ConsoleProgress : public Progress {
 public:
  explicit ConsoleProgress(std::size_t points) : points_(points) {}

  ~ConsoleProgress() override {
    if (terminal_) {
      std::fputs(clear_line, stderr);
    }
  }

  void visiting(const std::string& case_name, double fraction) override {
    if (terminal_) {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
      const double done = (static_cast<double>(finished_ - skipped_) + fraction) /
                          static_cast<double>(points_ - skipped_);
      const std::string bar = format_bar(done, elapsed.count(), case_name, terminal_width() - 1);
      std::fputs((clear_line + bar).c_str(), stderr);
    }
  }

  void skip_point() override {
    ++finished_;
    ++skipped_;
  }

  void finished_point(std::span<const CaseRecord> cases) override {
    ++finished_;
    if (terminal_) {
      return;
    }
    std::vector<std::string> outcomes;
    for (const CaseRecord& record : cases) {
      outcomes.push_back(fmt::format("{} {}", record.implementation, status_name(record.status)));
    }
    const std::string line =
        fmt::format("[{}/{}] {} {}: {}", finished_, points_, cases.front().problem,
                    point_label(cases.front()), join(outcomes, ", "));
    std::fputs((printable(line) + '\n').c_str(), stderr);
  }

 private:
  std::size_t points_;
  std::size_t finished_ = 0;
  std::size_t skipped_ = 0;
  bool terminal_ = draws_on_terminal();
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

std::string format_bar(double fraction, double elapsed_seconds, const std::string& activity,
                       std::size_t width) {
  constexpr std::size_t bar_cells = 20;
  const std::string left = fraction > 0
                               ? format_span(elapsed_seconds * (1 - fraction) / fraction) + " left"
                               : "starting";
  std::string line = fmt::format("[{:-<{}}] {:3.0f}%  {}  {}",
                                 std::string(static_cast<std::size_t>(fraction * bar_cells), '#'),
                                 bar_cells, 100 * fraction, left, printable(activity))
                         .substr(0, width);
  return line.substr(0, find_invalid_utf8(line));  // the cut may have split a character
}

std::unique_ptr<Progress> show_progress(std::size_t points) {
  return std::make_unique<ConsoleProgress>(points);
}

}  // namespace twinbench::harness
