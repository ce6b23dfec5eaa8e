#include "base/interruption.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

namespace twinbench::harness {
namespace {

volatile std::sig_atomic_t noted_signal = 0;

}  // namespace

void note_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) {
      action.sa_handler = [](int number) { noted_signal = number; };
      action.sa_flags = SA_RESTART | SA_RESETHAND;
      sigaction(signal, &action, nullptr);
    }
  }
}

void throw_if_interrupted() {
  if (noted_signal != 0) {
    throw Interrupted(noted_signal);
  }
}

void pause_for(double seconds) {
  constexpr double longest_nap = 0.05;
  while (seconds > 0) {
    std::this_thread::sleep_for(std::chrono::duration<double>(std::min(seconds, longest_nap)));
    seconds -= longest_nap;
    throw_if_interrupted();
  }
}

}  // namespace twinbench::harness
