#include "worker/process/serve.hpp"

int main(int argc, char** argv) {
  twinbench::harness::serve(argc == 2 ? argv[1] : "");
}
