#include "machine/cpu_watch.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

double cpu_seconds_of(int whose) {
  rusage usage{};
  getrusage(whose, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

}  // namespace

CpuWatch::CpuWatch(std::filesystem::path root) : root_(std::move(root)), start_(look()) {}

CpuWatch::Moment CpuWatch::look() const {
  // The first line is: cpu user nice system idle iowait irq softirq steal. See proc_stat(5).
  const std::string text = read_system_file(root_ / "proc/stat");
  std::istringstream first_line(text.substr(0, text.find('\n')));
  std::string label;
  first_line >> label;
  double ticks = 0;
  for (const bool busy : {true, true, true, false, false, true, true, true}) {
    double column = 0;
    first_line >> column;
    ticks += busy ? column : 0;
  }
  constexpr std::string_view running = "procs_running";
  const std::size_t found = text.find(running);
  return {std::chrono::steady_clock::now(), ticks / static_cast<double>(sysconf(_SC_CLK_TCK)),
          cpu_seconds_of(RUSAGE_SELF) + cpu_seconds_of(RUSAGE_CHILDREN),
          found != std::string::npos ? leading_number<long>(&text[found + running.size()]) - 1 : 0};
}

CpuWatch::Load CpuWatch::load() const {
  const Moment end = look();
  const double seconds = std::chrono::duration<double>(end.time - start_.time).count();
  const double others =
      end.busy_seconds - start_.busy_seconds - (end.own_seconds - start_.own_seconds);
  // The kernel samples each core 100 times a second or more, so a short round shows little in
  // the totals. There it counts that others were waiting to run at both ends.
  const double sampling_error =
      0.01 * (3 + (end.own_seconds - start_.own_seconds) / std::max(seconds, 1e-3));
  constexpr double harmless_cores = 0.25;
  return {.visible = end.busy_seconds > 0,
          .busy = others > harmless_cores * seconds + sampling_error ||
                  (start_.others_running > 0 && end.others_running > 0),
          .cores = std::max(others, 0.0) / seconds};
}

}  // namespace twinbench::harness
