#include "base/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {

void print_output(std::string_view text) {
  write_all(STDOUT_FILENO, text);
}

void print_message(std::string_view text) {
  std::fputs(printable(text, true).c_str(), stderr);
}

void print_warning(std::string_view text) {
  print_message(fmt::format("twinbench: warning: {}\n", text));
}

}  // namespace twinbench::harness
