#include "cli/commands.hpp"

int main(int argc, char** argv) {
  return twinbench::harness::run_program({argv + 1, argv + argc});
}
