// What `import` makes of a file, whether that is CSV or JSON.
#pragma once

#include <cmath>

#include "base/errors.hpp"
#include "fuzz/reader.hpp"
#include "store/import/file.hpp"

namespace twinbench::tests {

inline void check_imported(const harness::ImportedFile& file) {
  for (const harness::ImportedValue& imported : file.values) {
    require_that(
        imported.subject < file.subjects.size() && imported.occasion < file.occasions.size(),
        "a value has a subject and an occasion");
    require_that(imported.value.has_value() == (imported.status == harness::Status::passed),
                 "what passed has a value, and nothing else has");
    const double value = imported.value.value_or(1);
    require_that(std::isfinite(value) && value > 0, "a value is finite and above 0");
    require_that(!file.subjects[imported.subject].subject.name.empty(), "a subject has a name");
  }
  for (const harness::Occasion& occasion : file.occasions) {
    const std::string shown = harness::format_timestamp(occasion.time);
    require_that(harness::parse_timestamp(shown) == occasion.time, "a time reads back", shown);
  }
  if (file.run) {
    occasion_of(file.run->header);
    for (const harness::CaseRecord& record : file.run->cases) {
      subject_of(file.run->header, record);
    }
  }
}

inline bool check_import(const std::string& path) {
  try {
    check_imported(harness::read_import(path, {}));
    return true;
  } catch (const harness::InputError& error) {
    return refusal_naming(path, error);
  }
}

}  // namespace twinbench::tests
