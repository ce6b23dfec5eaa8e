#include "report/json/tracking_json.hpp"

#include "record/json.hpp"
#include "report/tracking_words.hpp"

namespace twinbench::harness {
namespace {

void add_moment(Json& object, const Occasion& before, const Occasion& after) {
  object["time"] = format_timestamp(after.time);
  object["commit"] = after.commit;
  object["previous_commit"] = before.commit;
}

Json change_json(const Series& series, const Change& change) {
  Json object;
  object["index"] = change.index;
  add_moment(object, *series.points[change.index - 1].occasion,
             *series.points[change.index].occasion);
  object["ratio"] = number_to_json(change.ratio);
  object["worse"] = change.worse;
  object["gradual"] = change.gradual;
  return object;
}

Json transition_json(const Transition& transition) {
  Json object;
  add_moment(object, *transition.before, *transition.after);
  object["what"] = transition.what;
  object["from"] = transition.from;
  object["to"] = transition.to;
  return object;
}

Json point_json(const SeriesPoint& point) {
  Json object;
  object["time"] = format_timestamp(point.occasion->time);
  object["commit"] = point.occasion->commit;
  object["value"] = point.value;
  return object;
}

void add_culprit(Json& object, const Culprit& culprit) {
  object["commit"] = culprit.commit.empty() ? Json() : Json(culprit.commit);
  object["subject"] = culprit.commit.empty() ? Json() : Json(culprit.subject);
  object["candidates"] = culprit.candidates;
}

/// That of the night on which a slowdown was confirmed, or else of its last occasion.
Json pairing_json(const Assessment& assessment) {
  const Pairing* pairing = assessment.is_confirmed_slower() ? &assessment.confirmed.front().pairing
                                                            : assessment.last_pairing();
  Json object;
  if (pairing != nullptr) {
    object["against"] = pairing->against;
    object["verdict"] = contrast_names.at(static_cast<std::size_t>(pairing->verdict));
    object["ratio"] = estimate_to_json(pairing->ratio);
    add_culprit(object, pairing->culprit);
  }
  return object;
}

Json series_json(const Assessment& assessment, bool values) {
  const Series& series = *assessment.series;
  Json object;
  object["name"] = series.name;
  object["machine"] = series.machine;
  object["method"] = series.method;
  object["unit"] = series.unit;
  object["better"] = series.higher_is_better ? "higher" : "lower";
  object["points"] = series.points.size();
  object["changes"] = Json::array();
  for (const Change& change : assessment.trend.changes()) {
    object["changes"].push_back(change_json(series, change));
  }
  object["marks"] = Json::array();
  for (const Mark& mark : series.marks) {
    object["marks"].emplace_back(transition_json(mark.transition))["index"] = mark.index;
  }
  object["standing"] = standing_names.at(static_cast<std::size_t>(assessment.standing));
  object["detail"] = describe_standing(assessment);
  object["slowdown"] = assessment.slowdown ? change_json(series, *assessment.slowdown) : Json();
  object["digest_change"] =
      assessment.digest_changed ? transition_json(*series.digest_change) : Json();
  object["paired"] = pairing_json(assessment);
  object["disturbed"] = Json::array();
  for (const DisturbedPoint& point : series.disturbed) {
    object["disturbed"].emplace_back(point_json(point))["flags"] = point.flags;
  }
  if (values) {
    Json& list = object["values"] = Json::array();
    for (const SeriesPoint& point : series.points) {
      list.push_back(point_json(point));
    }
  }
  return object;
}

Json side_json(const std::optional<Timing>& timing) {
  Json object;
  if (timing) {
    object = estimate_to_json(timing->estimate);
    object["rounds"] = numbers_to_json(timing->rounds);
  }
  return object;
}

}  // namespace

std::string assessments_to_json(std::span<const Assessment> assessments, double threshold,
                                bool values) {
  Json object;
  object["threshold"] = threshold;
  Json& list = object["series"] = Json::array();
  for (const Assessment& assessment : assessments) {
    list.push_back(series_json(assessment, values));
  }
  return json_text(object);
}

std::string comparison_to_json(const Comparison& comparison) {
  Json object;
  object["before"] = comparison.before;
  object["after"] = comparison.after;
  object["threshold"] = comparison.options.threshold;
  object["paired"] = comparison.options.paired;
  object["cases"] = Json::array();
  for (const ComparedCase& one : comparison.cases) {
    Json& entry = object["cases"].emplace_back();
    entry["name"] = one.name;
    entry["verdict"] = contrast_names.at(static_cast<std::size_t>(one.contrast));
    entry["ratio"] = one.ratio ? estimate_to_json(*one.ratio) : Json();
    entry["rounds_needed"] = one.contrast == Contrast::unclear ? Json(one.rounds_needed) : Json();
    entry["digest_changed"] = one.digest_changed;
    entry["reason"] = one.reason;
    entry["before"] = side_json(one.before);
    entry["after"] = side_json(one.after);
  }
  object["added"] = comparison.added;
  object["missing"] = comparison.missing;
  object["cautions"] = comparison.cautions;
  return json_text(object);
}

std::string imports_to_json(std::span<const ImportCount> counts) {
  Json object;
  for (const ImportCount& count : counts) {
    object["files"].push_back({{"path", count.path},
                               {"added", count.added},
                               {"known", count.known},
                               {"missing", count.missing}});
  }
  object["joined"] = Json::array();
  for (const RunHeader* run : joined_runs(counts)) {
    object["joined"].push_back(
        {{"id", run->id}, {"shards", run->join->shards.size()}, {"missing", run->join->missing()}});
  }
  return json_text(object);
}

std::string bisection_to_json(const Bisection& found) {
  Json object;
  add_culprit(object, found.culprit);
  object["ratio"] = found.ratio ? number_to_json(found.ratio->median) : Json();
  object["interval"] = found.ratio ? estimate_to_json(*found.ratio) : Json();
  object["case"] = found.whole.name;
  object["verdict"] = contrast_names.at(static_cast<std::size_t>(found.whole.contrast));
  return json_text(object);
}

std::string backfill_to_json(std::span<const BackfilledCommit> commits) {
  Json object;
  for (const BackfilledCommit& one : commits) {
    object["commits"].push_back({{"commit", one.commit},
                                 {"subject", one.subject},
                                 {"outcome", one.outcome},
                                 {"run", one.run},
                                 {"reason", one.reason}});
  }
  return json_text(object);
}

}  // namespace twinbench::harness
