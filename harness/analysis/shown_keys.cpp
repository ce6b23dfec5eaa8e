#include "analysis/shown_keys.hpp"

namespace twinbench::harness {
namespace {

std::string implementation_key(const CaseRecord& record) {
  return record.problem + '/' + record.implementation;
}

Values only_keys(Values values, const std::set<std::string>& keys) {
  std::erase_if(values, [&](const auto& entry) { return !keys.contains(entry.first); });
  return values;
}

}  // namespace

Values named_in(const CaseRecord& record, Values values) {
  std::erase_if(values, [&](const auto& entry) {
    return record.name.find('/' + entry.first + '=') == std::string::npos &&
           record.name.find(',' + entry.first + '=') == std::string::npos;
  });
  return values;
}

ShownKeys::ShownKeys(const RunRecord& run) {
  const auto add = [](std::set<std::string>& keys, const Values& named) {
    for (const auto& [name, value] : named) {
      keys.insert(name);
    }
  };
  for (const CaseRecord& record : run.cases) {
    add(keys_[record.problem], named_in(record, record.parameters));
    add(keys_[implementation_key(record)], named_in(record, record.settings));
  }
}

Values ShownKeys::parameters(const CaseRecord& record) const {
  return only_keys(record.parameters, keys_.at(record.problem));
}

Values ShownKeys::settings(const CaseRecord& record) const {
  return only_keys(record.settings, keys_.at(implementation_key(record)));
}

Values common_values(Values left, const Values& right) {
  std::erase_if(left, [&](const auto& entry) {
    const auto found = right.find(entry.first);
    return found == right.end() || format_value(found->second) != format_value(entry.second);
  });
  return left;
}

}  // namespace twinbench::harness
