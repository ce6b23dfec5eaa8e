#include "base/digest.hpp"

#include <twinbench/plugin.h>

#include <fcntl.h>
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <new>

#include "base/files.hpp"

namespace twinbench::harness {
namespace {

class Hasher {
 public:
  Hasher() {
    if (!state_) {
      throw std::bad_alloc();
    }
    XXH3_128bits_reset(state_.get());
  }

  void add(std::span<const std::byte> bytes) {
    XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
  }

  template <class Real>
  void add_reals(std::span<const std::byte> bytes) {
    constexpr std::size_t piece_size = 4096;
    std::vector<Real> piece;
    std::span reals(reinterpret_cast<const Real*>(bytes.data()), bytes.size() / sizeof(Real));
    while (!reals.empty()) {
      piece.assign(reals.begin(), reals.begin() + std::min(piece_size, reals.size()));
      std::ranges::replace_if(
          piece, [](Real real) { return std::isnan(real); },
          std::numeric_limits<Real>::quiet_NaN());
      add(std::as_bytes(std::span(piece)));
      reals = reals.subspan(piece.size());
    }
  }

  [[nodiscard]] std::string finish() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
  }

 private:
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(),
                                                                  XXH3_freeState};
};

}  // namespace

std::string digest_bytes(std::span<const std::byte> bytes) {
  Hasher hasher;
  hasher.add(bytes);
  return hasher.finish();
}

std::string digest_file(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) {
    throw_system_error("cannot open " + path.string());
  }
  Hasher hasher;
  for (std::string piece; read_some(file.get(), piece); piece.clear()) {
    hasher.add(std::as_bytes(std::span(piece)));
  }
  return hasher.finish();
}

std::string digest_arrays(std::span<const ArrayView> arrays) {
  Hasher hasher;
  for (const ArrayView& array : arrays) {
    const std::string heading = array.layout.name + ':' + array.layout.describe() + '\n';
    hasher.add(std::as_bytes(std::span(heading)));
    if (array.layout.type == TWINBENCH_FLOAT32) {
      hasher.add_reals<float>(array.bytes());
    } else if (array.layout.type == TWINBENCH_FLOAT64) {
      hasher.add_reals<double>(array.bytes());
    } else {
      hasher.add(array.bytes());
    }
  }
  return hasher.finish();
}

}  // namespace twinbench::harness
