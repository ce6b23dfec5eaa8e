// A run as JSON: the format that users keep, and that the store holds. See docs/results.md.
#pragma once

#include <string>
#include <string_view>

#include "base/errors.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

inline constexpr int run_format = 1;
inline constexpr std::size_t largest_run_bytes = std::size_t{1} << 30;

// The readers throw `InputError`, with `source` and the cause. They ignore keys that they do not
// know, so a later release can add some without a new format.

/// JSON that is not a run. `key` is the outermost key whose value is at fault, or empty.
struct RunJsonError : InputError {
  RunJsonError(const std::string& message, const char* faulty) : InputError(message), key(faulty) {}
  const char* key;
};

std::string run_to_json(const RunRecord& run);
RunRecord run_from_json(std::string_view text, const std::string& source);

std::string header_to_json(const RunHeader& header);
RunHeader header_from_json(std::string_view text, const std::string& source);

std::string case_to_json(const CaseRecord& record);
CaseRecord case_from_json(std::string_view text, const std::string& source);

std::string pairing_to_json(const Pairing& pairing);
Pairing pairing_from_json(std::string_view text);

}  // namespace twinbench::harness
