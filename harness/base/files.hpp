// Files and file descriptors. Failures throw, with the path and the system's reason.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace twinbench::harness {

inline constexpr std::size_t largest_input_bytes = std::size_t{256} << 20;

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_ = -1;
};

struct Pipe {
  Pipe();
  Descriptor reader;
  Descriptor writer;
};

/// A new folder under the system's temporary one, removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Waits until no other process holds the file, which is made if need be, and holds it for as long
/// as the result lives. The file may be replaced meanwhile. Unless it `waits`, it gives nothing in
/// place of waiting. On a file system without locks, every process gets its turn at once.
std::optional<Descriptor> lock_file(const std::filesystem::path& path, bool waits = true);

/// twinbench's folder in the user's cache.
std::filesystem::path user_cache();

/// A file that lives in memory and vanishes with its last descriptor.
Descriptor memory_file();

/// Throws `std::system_error` for `errno`.
[[noreturn]] void throw_system_error(const std::string& action);

void write_all(int descriptor, std::span<const std::byte> bytes);
void write_all(int descriptor, std::string_view text);

/// Appends what one `read` gives. Returns false at the end of the file.
bool read_some(int descriptor, std::string& text);

/// All of a file, from its start.
std::string read_whole(int descriptor);

/// A user's file. Throws `InputError` if it cannot be read or has more than `limit` bytes.
std::string read_input_file(const std::filesystem::path& path, std::size_t limit);

/// Why a file cannot be the value of a parameter; empty if it can.
std::string objection_to_input(const std::filesystem::path& path);

/// A file such as /proc/cpuinfo; empty if there is none.
std::string read_system_file(const std::filesystem::path& path);

/// Throws unless `write_file` could create or replace `path`.
void require_writable(const std::filesystem::path& path);

/// Replaces a regular file whole or not at all, and keeps its mode. Creates missing folders.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace twinbench::harness
