// The properties that the fuzz targets check, on seeded damage to sound files.
#include <algorithm>
#include <random>

#include "fuzz/csv_reader.hpp"
#include "fuzz/json_reader.hpp"
#include "fuzz/npy_reader.hpp"
#include "fuzz/spec_reader.hpp"
#include "support/catch.hpp"

namespace twinbench::tests {
namespace {

void damage(std::string& bytes, const FuzzedReader& reader, std::mt19937& random) {
  const std::size_t place = random() % (bytes.size() + 1);
  const std::size_t removed = random() % 4;
  const std::size_t way = random() % 8;
  if (way < 4) {
    bytes.replace(place, removed, reader.words[random() % reader.words.size()]);
  } else if (way == 4) {
    bytes.erase(place, removed + 1);
  } else if (way == 5) {
    const std::string& other = reader.samples[random() % reader.samples.size()];
    const std::size_t start = random() % other.size();
    bytes.replace(place, removed, other, start, random() % 40);
  } else if (way == 6) {
    // A changed digit mostly leaves the syntax whole, so it reaches what lies behind the parser.
    const std::size_t digit = std::min(bytes.find_first_of("0123456789", place), bytes.size());
    bytes.replace(digit, 1, 1, static_cast<char>('0' + random() % 10));
  } else {
    bytes.replace(place, 1, 1, static_cast<char>(random()));
  }
}

void check_damaged_samples(const FuzzedReader& reader, int trials) {
  for (const std::string& sample : reader.samples) {
    INFO(harness::printable(sample));
    CHECK(reader.check(sample));
  }
  std::mt19937 random(1);
  int taken = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::string bytes = reader.samples[trial % reader.samples.size()];
    for (std::size_t edits = 1 + random() % 2; edits > 0; --edits) {
      damage(bytes, reader, random);
    }
    INFO(harness::printable(bytes));
    REQUIRE_NOTHROW(taken += reader.check(bytes) ? 1 : 0);
  }
  // Otherwise the damage is too light or too heavy to show much.
  CHECK(taken > trials / 50);
  CHECK(taken < trials * 9 / 10);
}

}  // namespace

TEST_CASE("a damaged spec is planned soundly or refused with its place") {
  check_damaged_samples(spec_reader(), 2000);
}

TEST_CASE("a damaged CSV file is read and imported soundly or refused with its place") {
  check_damaged_samples(csv_reader(), 1000);
}

TEST_CASE("a damaged JSON file is read and imported soundly or refused with its name") {
  check_damaged_samples(json_reader(), 1500);
}

TEST_CASE("a damaged .npy file is read soundly or refused with its name") {
  check_damaged_samples(npy_reader(), 3000);
}

}  // namespace twinbench::tests
