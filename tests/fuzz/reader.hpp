// A reader under test, with what must hold for any bytes at all. The fuzz targets and the seeded
// tests share these.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace twinbench::tests {

struct FuzzedReader {
  /// Whether the bytes were taken. A proper refusal is `false`; any exception is a finding.
  bool (*check)(const std::string& bytes);
  std::vector<std::string> samples;  ///< sound inputs, to start from
  std::vector<std::string> words;    ///< that mean something in the format
};

inline void require_that(bool holds, std::string_view property, std::string_view detail = "") {
  if (!holds) {
    throw std::logic_error("it does not hold that " + std::string(property) + ": " +
                           std::string(detail));
  }
}

inline bool refusal_naming(const std::string& source, const std::exception& error) {
  const std::string_view message = error.what();
  require_that(message.starts_with(source + ':') && message.size() > source.size() + 2,
               "a refusal names the file and a cause", message);
  return false;
}

/// As Windows would save a text that has no carriage returns.
inline std::string as_windows_text(std::string_view text) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : text) {
    saved.append(letter == '\n' ? 1 : 0, '\r').push_back(letter);
  }
  return saved;
}

inline bool is_unix_text(std::string_view text) {
  return text.find('\r') == std::string_view::npos &&
         (text.empty() || static_cast<unsigned char>(text[0]) < 0x80);
}

/// Bytes with a path, which never touch a disk.
class FileInMemory {
 public:
  explicit FileInMemory(std::string_view bytes) { harness::write_all(file_.get(), bytes); }

  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

 private:
  harness::Descriptor file_ = harness::memory_file();
};

}  // namespace twinbench::tests
