#include "machine/lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <memory>

#include "base/console.hpp"
#include "base/interruption.hpp"

namespace twinbench::harness {
namespace {

// The bytes of the file that are locked. Whoever holds `next` gets `turn` when it is free, so a
// run that has just had one cannot take another first.
constexpr int next_place = 0;
constexpr int turn_place = 1;
constexpr int working_place = 2;  // shared by all that are working, with a turn or without

/// Not under TMPDIR, which differs between users and jobs. Nothing is ever written to it.
Descriptor open_lock_file() {
  const char* chosen = std::getenv("TWINBENCH_LOCK_FILE");
  const char* path = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp/twinbench.lock";
  constexpr int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW;
  constexpr mode_t for_everyone = 0666;
  Descriptor file(open(path, flags | O_CREAT | O_EXCL, for_everyone));
  if (file.get() >= 0) {
    fchmod(file.get(), for_everyone);
    return file;
  }
  // In a sticky folder, another user's file can be opened only without O_CREAT.
  return Descriptor(open(path, flags));
}

struct flock lock_on(int place, short kind) {
  struct flock lock{};
  lock.l_type = kind;
  lock.l_start = place;
  lock.l_len = 1;
  return lock;
}

void say_once(bool& said, const char* message) {
  if (!std::exchange(said, true)) {
    print_message(std::string("twinbench: ") + message + '\n');
  }
}

}  // namespace

MachineLock::MachineLock(bool waits) : file_(open_lock_file()), waits_(waits) {}

bool MachineLock::set_lock(int place, short kind) const {
  struct flock lock = lock_on(place, kind);
  return fcntl(file_.get(), F_OFD_SETLK, &lock) == 0;
}

bool MachineLock::others_are_working() const {
  struct flock lock = lock_on(working_place, F_WRLCK);
  return fcntl(file_.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void MachineLock::wait_for(int place) {
  constexpr double nap = 0.005;
  constexpr int most_naps = 120'000;  // ten minutes: the other run may have been suspended
  for (int naps = 0; waits_ && !set_lock(place, F_WRLCK); ++naps) {
    if ((errno != EAGAIN && errno != EACCES) || naps == most_naps) {
      waits_ = false;
      print_warning(
          "this run cannot take turns with others on this machine; "
          "TWINBENCH_LOCK_FILE may name a file that all can lock");
    } else {
      say_once(said_waiting_, "another run is using this machine; the two will take turns");
      pause_for(nap);
    }
  }
}

bool MachineLock::take(const std::function<void()>& work) {
  const auto release = [](MachineLock* owner) {
    for (const int place : {working_place, turn_place, next_place}) {
      static_cast<void>(owner->set_lock(place, F_UNLCK));
    }
  };
  const std::unique_ptr<MachineLock, decltype(release)> held(this, release);
  wait_for(next_place);
  wait_for(turn_place);
  static_cast<void>(set_lock(next_place, F_UNLCK));
  static_cast<void>(set_lock(working_place, F_RDLCK));
  bool overlapped = others_are_working();
  work();
  overlapped = overlapped || others_are_working();
  if (overlapped) {
    say_once(said_overlap_,
             "another run is using this machine at the same time; rounds that overlap are flagged");
  }
  return overlapped;
}

}  // namespace twinbench::harness
