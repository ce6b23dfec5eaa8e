#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <random>
#include <system_error>

#include <sys/file.h>
#include "base/errors.hpp"

namespace twinbench::harness {
namespace {

namespace fs = std::filesystem;

/// Pipes, devices and links are written in place: renaming over them would replace them.
bool is_written_in_place(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(path, error);
  return fs::exists(status) && !fs::is_regular_file(status);
}

fs::path create_parent(const fs::path& path) {
  fs::path parent = fs::absolute(path).parent_path();
  std::error_code error;
  if (fs::create_directories(parent, error); error) {
    throw std::system_error(error, "cannot write " + path.string());
  }
  return parent;
}

/// Gives a new file the owner, group and mode of the one that it replaces, as far as this user may.
void take_permissions(const Descriptor& file, const struct stat& old) {
  constexpr auto same_owner = static_cast<uid_t>(-1);
  const bool same_group = fchown(file.get(), old.st_uid, old.st_gid) == 0 ||
                          fchown(file.get(), same_owner, old.st_gid) == 0;
  // Rights that were one group's must not pass to another. Some file systems have no modes.
  fchmod(file.get(), old.st_mode & (same_group ? ALLPERMS : ALLPERMS & ~S_IRWXG));
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw_system_error("cannot create a pipe");
  }
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::absolute(fs::temp_directory_path()) / "twinbench-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw_system_error("cannot create " + pattern);
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Descriptor memory_file() {
  Descriptor file(memfd_create("twinbench", MFD_CLOEXEC));
  if (file.get() < 0) {
    throw_system_error("cannot create a file in memory");
  }
  return file;
}

void throw_system_error(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

void write_all(int descriptor, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) {
      throw_system_error("cannot write");
    }
    bytes = bytes.subspan(written < 0 ? 0 : written);
  }
}

void write_all(int descriptor, std::string_view text) {
  write_all(descriptor, std::as_bytes(std::span(text)));
}

bool read_some(int descriptor, std::string& text) {
  std::array<char, 65536> buffer;
  const ssize_t count = read(descriptor, buffer.data(), buffer.size());
  if (count < 0 && errno != EINTR) {
    throw_system_error("cannot read");
  }
  text.append(buffer.data(), count < 0 ? 0 : count);
  return count != 0;
}

std::string read_whole(int descriptor) {
  std::string text;
  lseek(descriptor, 0, SEEK_SET);
  while (read_some(descriptor, text)) {
  }
  return text;
}

std::string read_input_file(const fs::path& path, std::size_t limit) {
  std::string text;
  try {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (file.get() < 0) {
      throw_system_error("cannot open");
    }
    while (text.size() <= limit && read_some(file.get(), text)) {
    }
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
  if (text.size() > limit) {
    throw InputError(fmt::format("{}: larger than the limit of {} KB", path.string(), limit >> 10));
  }
  return text;
}

std::string objection_to_input(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || access(path.c_str(), R_OK) != 0) {
    return fmt::format("cannot read {}: {}", path.string(),
                       error ? error.message() : "Permission denied");
  }
  return size > largest_input_bytes ? path.string() + " is larger than the limit of 256 MB" : "";
}

std::string read_system_file(const fs::path& path) {
  constexpr std::size_t limit = std::size_t{16} << 20;
  try {
    return read_input_file(path, limit);
  } catch (const InputError&) {
    return {};
  }
}

void require_writable(const fs::path& path) {
  if (fs::is_directory(path)) {
    throw std::runtime_error("cannot write " + path.string() + ": it is a folder");
  }
  if (access((is_written_in_place(path) ? path : create_parent(path)).c_str(), W_OK) != 0) {
    throw_system_error("cannot write " + path.string());
  }
}

void write_file(const fs::path& path, std::string_view text) {
  const bool in_place = is_written_in_place(path);
  const fs::path target = in_place
                              ? path
                              : create_parent(path) / fmt::format(".twinbench-{}-{:x}.partial",
                                                                  getpid(), std::random_device()());
  try {
    struct stat old{};
    const bool replaces = !in_place && stat(path.c_str(), &old) == 0;
    const Descriptor file(
        open(target.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, replaces ? 0600 : 0666));
    if (file.get() < 0) {
      throw_system_error("open");
    }
    if (replaces) {
      take_permissions(file, old);
    }
    write_all(file.get(), text);
    if (!in_place && (fsync(file.get()) != 0 || rename(target.c_str(), path.c_str()) != 0)) {
      throw_system_error("rename");
    }
  } catch (const std::system_error& error) {
    if (!in_place) {
      unlink(target.c_str());
    }
    throw std::system_error(error.code(), "cannot write " + path.string());
  }
}

std::optional<Descriptor> lock_file(const std::filesystem::path& path, bool waits) {
  require_writable(path);
  for (;;) {
    Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (file.get() < 0) {
      throw_system_error("cannot write " + path.string());
    }
    if (flock(file.get(), LOCK_EX | (waits ? 0 : LOCK_NB)) != 0 && errno == EWOULDBLOCK) {
      return std::nullopt;
    }
    struct stat held{};
    struct stat named{};
    if (fstat(file.get(), &held) == 0 && stat(path.c_str(), &named) == 0 &&
        held.st_ino == named.st_ino) {
      return file;
    }
  }
}

std::filesystem::path user_cache() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (cache != nullptr && *cache == '/') {
    return std::filesystem::path(cache) / "twinbench";
  }
  if (home == nullptr || *home != '/') {
    throw std::runtime_error("builds need a cache; set HOME or XDG_CACHE_HOME");
  }
  return std::filesystem::path(home) / ".cache/twinbench";
}

}  // namespace twinbench::harness
