// Made-up nightly runs, for the tests of tracking.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <vector>

#include "record/run_json.hpp"
#include "store/store.hpp"
#include "support/program.hpp"

namespace twinbench::harness {

inline std::string night_time(int night) {
  return format_timestamp(*parse_timestamp("2026-01-01T02:00:00Z") +
                          Timestamp{night} * 86'400'000'000);
}

/// A case that passed, whose rounds spread evenly over `spread` of `seconds`.
inline CaseRecord timed_case(const std::string& name, double seconds, int rounds = 10,
                             double spread = 0.01) {
  CaseRecord record;
  record.name = name;
  record.status = Status::passed;
  record.digest = "aa";
  Timing timing{{seconds}, {}};
  for (int round = 0; round < rounds; ++round) {
    timing.rounds.push_back(seconds * (1 + spread * ((round + 0.5) / rounds - 0.5)));
  }
  record.seconds = {0, timing, timing};
  return record;
}

/// With the cases p/a and p/b, which take a second.
inline RunRecord night_run(int night) {
  RunRecord run{{}, {timed_case("p/a", 1), timed_case("p/b", 1)}};
  run.header.id = fmt::format("night{}", night);
  run.header.name = "nightly";
  run.header.started = night_time(night);
  run.header.complete = true;
  run.header.commit = fmt::format("c{}", night);
  Machine& machine = run.header.machines.emplace_back();
  machine.cpu = {"Xeon", "avx2", 8, 0, ""};
  machine.gpu.emplace();
  run.header.plugins = {{"p", "1", "p.so", "00", "GCC 12"}};
  return run;
}

/// A workspace whose default store gains a night at a time.
class Nights : public tests::Workspace {
 public:
  void add(int count, const std::function<void(RunRecord&)>& change = {}) {
    std::vector<ImportedFile> files;
    for (int added = 0; added < count; ++added) {
      files.push_back({"", night_run(next_++)});
      if (change) {
        change(*files.back().run);
      }
    }
    static_cast<void>(Store(path("results/twinbench.db"), true).import(files, false));
  }

  /// Nights on which p/a takes this long.
  void add_at(int count, double seconds) {
    add(count, [&](RunRecord& run) { run.cases[0] = timed_case("p/a", seconds); });
  }

  [[nodiscard]] tests::Outcome ask(tests::Words words) const {
    words.insert(words.end(), {"--json", "out.json"});
    return twinbench(words);
  }

 private:
  int next_ = 0;
};

}  // namespace twinbench::harness
