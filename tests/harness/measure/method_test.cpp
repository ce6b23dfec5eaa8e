// The statistics and the rules that verdicts and speed-ups follow.
#include <numeric>
#include <random>

#include "analysis/intervals.hpp"
#include "analysis/speedups.hpp"
#include "base/digest.hpp"
#include "measure/agreement.hpp"
#include "measure/order.hpp"
#include "report/quantities.hpp"
#include "report/text/progress_text.hpp"
#include "support/catch.hpp"
#include "worker/process/stopwatch.hpp"

namespace twinbench::harness {

TEST_CASE("the median's interval has the sign test's ranks") {
  const auto of_first = [](std::size_t count) {
    std::vector<double> values(count);
    std::iota(values.rbegin(), values.rend(), 1.0);
    const Estimate estimate = estimate_median(values);
    return std::vector{estimate.median, estimate.low.value_or(0), estimate.high.value_or(0)};
  };
  CHECK(of_first(5) == std::vector{3.0, 0.0, 0.0});
  CHECK(of_first(6) == std::vector{3.5, 1.0, 6.0});
  CHECK(of_first(10) == std::vector{5.5, 2.0, 9.0});
  CHECK(of_first(100) == std::vector{50.5, 40.0, 61.0});
  CHECK(of_first(10'000) == std::vector{5000.5, 4902.0, 5099.0});
}

TEST_CASE("a ratio's interval covers the truth under skewed noise and is not widened by drift") {
  std::mt19937 random(1);
  std::exponential_distribution<double> noise(50);
  int covered = 0;
  int narrow = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<double> slow;
    std::vector<double> fast;
    for (int round = 1; round <= 10; ++round) {
      slow.push_back(2 * round * (1 + noise(random)));
      fast.push_back(round * (1 + noise(random)));
    }
    const Estimate ratio = estimate_ratio(slow, fast);
    covered += ratio.low <= 2 && ratio.high >= 2 ? 1 : 0;
    narrow += ratio.low > 1.8 && ratio.high < 2.2 ? 1 : 0;
  }
  CHECK(covered >= 1900);
  CHECK(narrow >= 1900);
}

TEST_CASE("the baseline is the fastest CPU case that passed and does the same work") {
  std::vector<CaseRecord> cases;
  const auto add = [&](const char* name, const char* device, double compute,
                       double total) -> CaseRecord& {
    CaseRecord& record = cases.emplace_back();
    record.name = name;
    record.device = device;
    record.status = Status::passed;
    record.seconds = Seconds{0, {{compute}, {compute}}, {{total}, {total}}};
    return record;
  };
  add("gpu", "cuda", 1, 4);
  add("slow", "cpu", 16, 16);
  add("best", "cpu", 8, 8);
  add("wrong", "cpu", 2, 2).status = Status::wrong;
  add("other", "cpu", 2, 2).other_work = true;
  add_speedups(cases);
  const Speedup gpu = cases[0].speedup.value_or(Speedup{});
  CHECK(gpu.baseline == "best");
  CHECK(gpu.compute.median == 8);
  CHECK(gpu.total.median == 2);
  CHECK_FALSE(cases[2].speedup);
  CHECK_FALSE(cases[3].speedup);
}

TEST_CASE("rounds put each case before each other, and first, equally often") {
  constexpr std::size_t cases = 5;
  std::vector<int> first(cases);
  int before = 0;
  for (std::size_t round = 0; round < 2 * cases; ++round) {
    const std::vector<std::size_t> order = round_order(cases, round, 3);
    ++first[order[0]];
    before += std::ranges::find(order, 1) < std::ranges::find(order, 4) ? 1 : -1;
  }
  CHECK(first == std::vector(cases, 2));
  CHECK(before == 0);
  CHECK(round_order(cases, 0, 3) != round_order(cases, 0, 4));
}

TEST_CASE("bits are judged by the named implementation, or else by the majority") {
  const auto wrong_ones = [](const std::string& names, const std::string& digests) {
    std::vector<Implementation> implementations(names.size());
    std::vector<PlannedCase> planned(names.size());
    std::vector<CaseRecord> records(names.size());
    for (std::size_t index = 0; index < names.size(); ++index) {
      implementations[index].name = records[index].implementation = names.substr(index, 1);
      implementations[index].same_bits_as = names[index] == 'r' || names[index] == 'x' ? "" : "r";
      planned[index].implementation = &implementations[index];
      records[index].digest = digests.substr(index, 1);
      records[index].status = Status::passed;
    }
    require_same_bits(planned, records);
    std::string wrong;
    for (const CaseRecord& record : records) {
      wrong += record.status == Status::wrong ? record.implementation : "";
    }
    return wrong;
  };
  CHECK(wrong_ones("rabx", "1112").empty());
  CHECK(wrong_ones("rab", "122") == "ab");
  CHECK(wrong_ones("abc", "121") == "b");
  CHECK(wrong_ones("ab", "12") == "ab");
}

TEST_CASE("calibration finds enough calls with few trials") {
  int trials = 0;
  const auto lasting = [&](double seconds) {
    return [&trials, seconds](std::int64_t /*calls*/) {
      ++trials;
      return seconds;
    };
  };
  CHECK(calibrate(1, lasting(0x1p-20)).calls == 1 << 20);
  CHECK(trials < 10);
  CHECK(calibrate(0.02, lasting(3)).calls == 1);
  CHECK(calibrate(0, lasting(0)).calls == 1);
}

TEST_CASE("a digest covers name, type and shape, and takes all NaNs as one") {
  const auto digest = [](const ArrayLayout& layout, std::uint32_t word) {
    return digest_arrays(std::vector{ArrayView{layout, reinterpret_cast<std::byte*>(&word)}});
  };
  const ArrayLayout real{"x", TWINBENCH_FLOAT32, {1}};
  CHECK(digest(real, 0xFFC00000) == digest(real, 0x7FFFFFFF));
  CHECK(digest(real, 1) != digest(real, 2));
  CHECK(digest(real, 1) != digest({"y", TWINBENCH_FLOAT32, {1}}, 1));
  CHECK(digest(real, 1) != digest({"x", TWINBENCH_INT32, {1}}, 1));
  CHECK(digest(real, 1) != digest({"x", TWINBENCH_FLOAT32, {1, 1}}, 1));
}

TEST_CASE("figures have three digits and a fitting unit") {
  CHECK(format_time({0.001424, 0.0014, 0.00145}) == "1.42 ms [1.40, 1.45]");
  CHECK(format_time({0.0009997}) == "1.00 ms");
  CHECK(format_ratio({123.4, 99.2, 130}) == "123x [99, 130]");
  CHECK(format_count(7.04e8) == "704 M");
  CHECK(format_bar(0.25, 30, "name", 80) == "[#####---------------]  25%  1 min 30 s left  name");
}

}  // namespace twinbench::harness
