// What was made of the file that was read last. Most points of a study name the same file, and so
// do the calls of a loaded problem.
#pragma once

#include <sys/stat.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

namespace twinbench::plugins::detail {

template <class Contents>
class LastFile {
 public:
  /// Calls `read()` unless the file is as it was. `reading` holds all else that its result depends
  /// on. The reference lasts until the next call.
  template <class Read>
  const Contents& get(const std::string& path, const std::string& reading, const Read& read) {
    struct stat file{};
    const bool exists = stat(path.c_str(), &file) == 0;
    const std::chrono::nanoseconds written =
        std::chrono::seconds(file.st_mtim.tv_sec) + std::chrono::nanoseconds(file.st_mtim.tv_nsec);
    const Key key{path, reading, written, file.st_size, file.st_ino};
    if (key != key_) {
      // A file that is written again within one tick of its file system's clock keeps its time.
      const std::chrono::milliseconds tick(file.st_mtim.tv_nsec == 0 ? 2000 : 20);
      const bool settled = std::chrono::system_clock::now().time_since_epoch() > written + tick;
      contents_ = read();
      key_ = exists && settled ? std::optional(key) : std::nullopt;
    }
    return contents_;
  }

 private:
  using Key = std::tuple<std::string, std::string, std::chrono::nanoseconds, off_t, ino_t>;

  std::optional<Key> key_;
  Contents contents_{};
};

}  // namespace twinbench::plugins::detail
