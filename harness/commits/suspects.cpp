#include "commits/suspects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/console.hpp"
#include "commits/bisection.hpp"
#include "store/run_writer.hpp"
#include "tracking/noise.hpp"

namespace twinbench::harness {
namespace {

struct Suspicion {
  std::string good;  ///< the last good commit
  double seen = 1;
  const Pairing* earlier = nullptr;  ///< of the slowdown that it already has
};

/// Whether the noise from night to night leaves room for a change of the threshold. A gain counts
/// too, since a faster machine can hide slower code.
bool may_have_changed(std::span<const double> earlier, double seen, double threshold) {
  constexpr std::size_t fewest = 5;
  constexpr double deviations = 3;
  if (earlier.size() < fewest) {
    return true;
  }
  std::vector<double> logarithms(earlier.size());
  std::ranges::transform(earlier, logarithms.begin(), [](double value) { return std::log(value); });
  return std::abs(std::log(seen)) + deviations * robust_deviation(logarithms) >=
         std::log1p(threshold);
}

/// The series ends with tonight's time.
std::optional<Suspicion> suspicion_about(const Assessment& assessment, double threshold) {
  const Series& series = *assessment.series;
  const std::vector<double> values = series.values();
  const std::size_t end = values.size() - (series.ends_disturbed() ? 0 : 1);
  if (end == 0) {
    return std::nullopt;
  }
  constexpr std::size_t most_recent = 15;
  const std::size_t begin = std::min(
      end - 1, std::max({assessment.trend.levels().back().begin, end - std::min(end, most_recent),
                         assessment.accepted ? series.first_point_from(*assessment.accepted) : 0}));
  const auto earlier = std::span(values).subspan(begin, end - begin);
  const double usual = median_of({earlier.begin(), earlier.end()});
  const double seen =
      (series.ends_disturbed() ? series.disturbed.back().value : values.back()) / usual;

  if (assessment.is_confirmed_slower()) {
    return Suspicion{assessment.confirmed[0].pairing.against, seen,
                     &assessment.confirmed[0].pairing};
  }
  if (!assessment.confirmed.empty()) {  // it was accepted as it stood on that night
    const auto later = std::ranges::find_if(assessment.confirmed, [&](const PairedPoint& night) {
      return night.occasion->time > assessment.accepted;
    });
    return Suspicion{std::prev(later)->occasion->commit, seen};
  }
  if (assessment.slowdown_stands) {
    return Suspicion{series.points[assessment.slowdown->standard_end - 1].occasion->commit, seen};
  }
  const PairedPoint* last = series.paired.empty() ? nullptr : &series.paired.back();
  if (last != nullptr && last->pairing.verdict == Contrast::unclear) {
    return Suspicion{last->pairing.against, seen};
  }
  // A slow point that was never paired, as when its night was cut short, is not a good one.
  std::size_t good = end - 1;
  while (good > begin && (last == nullptr || last->index < good) &&
         values[good] > usual * (1 + threshold)) {
    --good;
  }
  const bool is_doubtful =
      good + 1 < end || series.ends_disturbed() || may_have_changed(earlier, seen, threshold);
  return is_doubtful ? std::optional(Suspicion{series.points[good].occasion->commit, seen})
                     : std::nullopt;
}

class Inquest {
 public:
  Inquest(Project& project, const std::string& commit) : project_(project), commit_(commit) {}

  /// Nothing if the two commits cannot be compared. The history then decides alone.
  std::optional<Pairing> settle(const CaseKey& key, const Suspicion& suspicion) {
    const Repository& git = project_.repository();
    const PairingOptions& options = project_.options().pairing;
    const std::map<std::string, std::string> ids = git.whole_ids({suspicion.good});
    if (ids.empty() || !git.is_ancestor(ids.begin()->second, commit_)) {
      print_warning(fmt::format(
          "{} cannot be paired with its last good commit, which this checkout's history lacks",
          key.name));
      return std::nullopt;
    }
    Pairing pairing{ids.begin()->second, std::string(time_name(options.compare.time)),
                    suspicion.seen, Contrast::same};
    if (git.ask({"rev-parse", pairing.against + "^{tree}"}) ==
        git.ask({"rev-parse", commit_ + "^{tree}"})) {
      return pairing;
    }
    const ComparedCase whole = project_.compare(pairing.against, commit_, key, options);
    if (!whole.ratio) {
      print_warning(
          fmt::format("{} cannot be paired with its last good commit: {}", key.name, whole.reason));
      return std::nullopt;
    }
    pairing.verdict = whole.contrast;
    pairing.ratio = *whole.ratio;
    if (whole.contrast == Contrast::slower) {
      pairing.culprit =
          suspicion.earlier != nullptr
              ? suspicion.earlier->culprit
              : bisect_case(project_, pairing.against, commit_, key, whole, culprits_).culprit;
      if (const std::string& named = pairing.culprit.commit;
          !named.empty() && std::ranges::count(culprits_, named) == 0) {
        culprits_.push_back(named);
      }
    }
    return pairing;
  }

 private:
  Project& project_;
  const std::string& commit_;
  std::vector<std::string> culprits_;  // one commit often slows many cases
};

bool is_series_of(const Series& series, const RunHeader& header, const CaseRecord& record) {
  return series.name == record.name && series.method == subject_of(header, record).method &&
         series.last->origin == occasion_of(header).origin &&
         (series.ends_disturbed() ||
          (!series.points.empty() && series.points.back().occasion == series.last));
}

}  // namespace

void settle_suspects(Project& project, const std::string& commit, RunRecord& run,
                     const HistorySelection& selection) {
  const History history = selection.load();
  const std::vector<Assessment> assessments = selection.assess(history);
  Inquest inquest(project, commit);
  for (const CaseKey& key : project.own_cases(commit)) {
    const auto is_its_record = [&](const CaseRecord& record) {
      return record.name == key.name && record.conditions == key.conditions;
    };
    const CaseRecord& first = *std::ranges::find_if(run.cases, is_its_record);
    const auto assessment = std::ranges::find_if(assessments, [&](const Assessment& one) {
      return is_series_of(*one.series, run.header, first);
    });
    const auto suspicion = assessment != assessments.end()
                               ? suspicion_about(*assessment, selection.threshold)
                               : std::nullopt;
    const auto pairing = suspicion ? inquest.settle(key, *suspicion) : std::nullopt;
    for (CaseRecord& record : run.cases) {
      record.paired = is_its_record(record) ? pairing : record.paired;
    }
  }
  if (std::ranges::any_of(run.cases,
                          [](const CaseRecord& record) { return record.paired.has_value(); })) {
    RunWriter writer(selection.source.store);
    writer.put_cases(run, 0, run.cases.size(), true);
    writer.close();
  }
}

}  // namespace twinbench::harness
