// libFuzzer's entry to the reader that the build names, such as `csv_reader` in
// fuzz/csv_reader.hpp.
#include <cstdint>
#include <cstdlib>
#include <filesystem>

#include TWINBENCH_READER_HEADER

namespace {

const twinbench::tests::FuzzedReader& reader() {
  static const auto fuzzed = twinbench::tests::TWINBENCH_READER();
  return fuzzed;
}

std::string dictionary() {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string lines;
  for (const std::string& word : reader().words) {
    lines += '"';
    for (const unsigned char letter : word) {
      lines += {'\\', 'x', digits[letter / 16], digits[letter % 16]};
    }
    lines += "\"\n";
  }
  return lines;
}

}  // namespace

/// Puts the samples in the folder `corpus`, and the words in the file `dictionary`, of the folder
/// that TWINBENCH_FUZZ_FOLDER names.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  if (const char* name = std::getenv("TWINBENCH_FUZZ_FOLDER")) {
    const std::filesystem::path folder = name;
    for (std::size_t index = 0; index < reader().samples.size(); ++index) {
      twinbench::harness::write_file(folder / "corpus" / ("sample" + std::to_string(index)),
                                     reader().samples[index]);
    }
    twinbench::harness::write_file(folder / "dictionary", dictionary());
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  reader().check({data, data + size});
  return 0;
}
