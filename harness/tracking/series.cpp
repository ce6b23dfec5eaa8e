#include "tracking/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "record/run_json.hpp"
#include "store/store.hpp"
#include "store/units.hpp"
#include "tracking/lineage.hpp"
#include "tracking/presence.hpp"
#include "tracking/usual_flags.hpp"

namespace twinbench::harness {
namespace {

using Subjects = std::vector<const StoredSubject*>;

/// The subjects of each series. A default that has changed makes the same name another question.
std::vector<Subjects> group_subjects(std::vector<StoredSubject>& subjects) {
  std::map<std::string, std::string> bases;
  for (const StoredSubject& stored : subjects) {
    if (const std::string& unit = stored.subject.unit; !bases.contains(unit)) {
      bases[unit] = base_unit(unit).name;
    }
  }
  const auto key = [&](const Subject& subject) {
    return std::tie(subject.name, subject.machine, subject.method, bases.at(subject.unit));
  };
  std::ranges::stable_sort(subjects, {},
                           [&](const StoredSubject& one) { return key(one.subject); });
  std::vector<Subjects> groups;
  std::vector<Labels> parameters;  // of each group with the present key
  for (const StoredSubject& stored : subjects) {
    if (!groups.empty() && key(groups.back().front()->subject) != key(stored.subject)) {
      parameters.clear();
    }
    std::size_t index = 0;
    while (index < parameters.size() &&
           conflicting_parameter(parameters[index], stored.subject.parameters)) {
      ++index;
    }
    if (index == parameters.size()) {
      parameters.emplace_back();
      groups.emplace_back();
    }
    parameters[index].insert(stored.subject.parameters.begin(), stored.subject.parameters.end());
    groups[groups.size() - parameters.size() + index].push_back(&stored);
  }
  return groups;
}

struct DatedObservation {
  const Occasion* occasion;
  const Subject* subject;
  const StoredObservation* stored;
};

/// Takes a series' occasions in order.
class SeriesBuilder {
 public:
  SeriesBuilder(Series& series, TimeKind time) : series_(series), time_(time) {}

  void add(std::span<const DatedObservation> together) {
    const Occasion* occasion = together.front().occasion;
    const Observation* worst = &together.front().stored->observation;
    double product = 1;
    FlagKinds flags;
    const auto timed =
        static_cast<double>(std::ranges::count_if(together, [&](const DatedObservation& dated) {
          return dated.stored->observation.value_of(time_).has_value();
        }));
    for (const DatedObservation& dated : together) {
      const Observation& observation = dated.stored->observation;
      worst = gravity(observation) > gravity(*worst) ? &observation : worst;
      if (const std::optional<double> value = observation.value_of(time_)) {
        product *= timed == 1 ? *value : std::pow(*value, 1 / timed);
      }
      flags.insert(observation.flags.begin(), observation.flags.end());
      follow_digest(observation, occasion);
    }
    series_.first = series_.first != nullptr ? series_.first : occasion;
    series_.last = occasion;
    series_.latest = *worst;
    if (worst->status != Status::passed) {
      series_.failing_since = series_.failing_since != nullptr ? series_.failing_since : occasion;
      return;  // the other seeds alone would have another mean
    }
    series_.last_passed = occasion;
    series_.failing_since = nullptr;
    if (timed > 0) {
      timed_.emplace_back(SeriesPoint{occasion, product}, together.front().subject);
      flags_.push_back(std::move(flags));
      follow_pairing(together.front().stored->observation, occasion);
    }
  }

  void finish() {
    const std::vector<bool> counts = comparable_points(flags_);
    auto paired = series_.paired.begin();
    for (std::size_t index = 0; index < timed_.size(); ++index) {
      if (paired != series_.paired.end() && paired->occasion == timed_[index].first.occasion) {
        (paired++)->index = series_.points.size();
      }
      const auto& [point, subject] = timed_[index];
      if (counts[index]) {
        follow_marks(*subject, point.occasion);
        series_.points.push_back(point);
      } else {
        series_.disturbed.push_back({point, {flags_[index].begin(), flags_[index].end()}});
      }
    }
    if (changed_again_ && !repeats_) {  // its outputs differ every time
      series_.digest_change.reset();
    }
  }

 private:
  struct Digest {
    std::string text;
    const Occasion* occasion = nullptr;
    bool changed = false;
  };

  static int gravity(const Observation& observation) {
    if (observation.status == Status::passed) {
      return 0;
    }
    return observation.status == Status::failed || observation.status == Status::wrong ? 2 : 1;
  }

  void follow_digest(const Observation& observation, const Occasion* occasion) {
    if (observation.digest.empty()) {
      return;
    }
    Digest& known = digests_[observation.seed];
    if (known.text == observation.digest) {
      repeats_ = true;
    } else if (known.occasion != nullptr) {
      series_.digest_change = {known.occasion, occasion,
                               fmt::format("digest under seed {}", observation.seed), known.text,
                               observation.digest};
      changed_again_ = changed_again_ || std::exchange(known.changed, true);
    }
    known.text = observation.digest;
    known.occasion = occasion;
  }

  void follow_pairing(const Observation& observation, const Occasion* occasion) {
    if (!observation.paired.empty()) {
      if (Pairing pairing = pairing_from_json(observation.paired);
          pairing.time == time_name(time_)) {
        series_.paired.push_back({occasion, 0, std::move(pairing)});
      }
    }
  }

  void follow_marks(const Subject& subject, const Occasion* occasion) {
    if (marked_ != nullptr && marked_ != &subject) {
      for (const auto& [what, now] : subject.marks) {
        const auto before = marked_->marks.find(what);
        if (before != marked_->marks.end() && before->second != now) {
          series_.marks.push_back(
              {series_.points.size(),
               {series_.points.back().occasion, occasion, what, before->second, now}});
        }
      }
    }
    marked_ = &subject;
  }

  Series& series_;
  TimeKind time_;
  std::vector<std::pair<SeriesPoint, const Subject*>> timed_;
  std::vector<FlagKinds> flags_;  // of each of those
  const Subject* marked_ = nullptr;
  std::map<std::int64_t, Digest> digests_;  // by seed
  bool repeats_ = false;
  bool changed_again_ = false;
};

/// The series has the unit of its first subject.
Series read_series(const HistoryTables& tables, const Subjects& subjects, TimeKind time,
                   History& history) {
  const Subject& subject = subjects.front()->subject;
  Series series{subject.name, subject.machine, subject.method, subject.unit};
  std::vector<std::vector<StoredObservation>> observations(subjects.size());
  std::vector<DatedObservation> observed;
  for (std::size_t index = 0; index < subjects.size(); ++index) {
    const Subject& own = subjects[index]->subject;
    const double scale = own.unit == series.unit
                             ? 1
                             : base_unit(own.unit).multiple / base_unit(series.unit).multiple;
    series.higher_is_better = subjects[index]->higher_is_better.value_or(series.higher_is_better);
    observations[index] = tables.observations(subjects[index]->number);
    for (StoredObservation& stored : observations[index]) {
      if (std::optional<double>& value = stored.observation.value) {
        *value *= scale;
      }
      if (const auto found = history.occasions->find(stored.occasion);
          found != history.occasions->end()) {
        observed.push_back({&found->second, &own, &stored});
      }
    }
  }
  // Code that was never committed counts only in a series that has no other.
  const auto is_dirty = [](const DatedObservation& dated) { return dated.occasion->dirty; };
  if (!std::ranges::all_of(observed, is_dirty)) {
    for (const DatedObservation& dated : observed) {
      if (is_dirty(dated)) {
        history.uncommitted.insert(dated.occasion);
      }
    }
    std::erase_if(observed, is_dirty);
  }
  std::ranges::stable_sort(observed, {}, [](const DatedObservation& dated) {
    return std::tuple(dated.occasion->place, dated.occasion->time, dated.stored->occasion);
  });
  SeriesBuilder builder(series, time);
  for (auto begin = observed.begin(); begin != observed.end();) {
    const auto end = std::find_if(begin, observed.end(), [&](const DatedObservation& dated) {
      return dated.occasion != begin->occasion;
    });
    builder.add({std::exchange(begin, end), end});
  }
  builder.finish();
  return series;
}

}  // namespace

std::vector<double> Series::values() const {
  std::vector<double> found(points.size());
  std::ranges::transform(points, found.begin(), &SeriesPoint::value);
  return found;
}

std::size_t Series::first_point_from(Timestamp time) const {
  std::size_t index = points.size();
  while (index > 0 && points[index - 1].occasion->time >= time) {
    --index;
  }
  return index;
}

History load_history(const HistorySource& source) {
  History history;
  if (!exists(source.store)) {
    return history;
  }
  Store(source.store, false).read_history([&](const HistoryTables& tables) {
    std::map<std::int64_t, Occasion> occasions = tables.occasions();
    std::erase_if(occasions, [&](const auto& entry) { return entry.second.time > source.until; });
    std::vector<std::filesystem::path> folders = tables.repositories();
    folders.insert(folders.begin(), source.repository);
    folders.push_back(absolute(source.store).parent_path());
    history.of_other_branches = follow_branch(occasions, folders, source.branch);
    history.occasions = std::make_shared<std::map<std::int64_t, Occasion>>(std::move(occasions));
    std::vector<StoredSubject> subjects = tables.subjects();
    for (const Subjects& group : group_subjects(subjects)) {
      Series series = read_series(tables, group, source.time, history);
      if (series.last != nullptr) {
        history.series.push_back(std::move(series));
      }
    }
  });
  settle_presence(history);
  return history;
}

}  // namespace twinbench::harness
