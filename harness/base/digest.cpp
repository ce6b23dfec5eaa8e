#include "base/digest.hpp"

#include <twinbench/plugin.h>

#include <fcntl.h>
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstdint>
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

  /// Adds the numbers, with `canonical` in place of each NaN, whose magnitude is above `infinity`.
  template <class Bits>
  void add_reals(std::span<const std::byte> bytes, Bits infinity, Bits canonical) {
    constexpr std::size_t piece_size = 4096;
    constexpr Bits magnitude = std::numeric_limits<Bits>::max() >> 1;
    std::array<Bits, piece_size> piece;
    std::span reals(reinterpret_cast<const Bits*>(bytes.data()), bytes.size() / sizeof(Bits));
    while (!reals.empty()) {
      const std::size_t size = std::min(piece_size, reals.size());
      for (std::size_t index = 0; index < size; ++index) {
        piece[index] = (reals[index] & magnitude) > infinity ? canonical : reals[index];
      }
      add(std::as_bytes(std::span(piece).first(size)));
      reals = reals.subspan(size);
    }
  }

  void add_elements(std::int32_t type, std::span<const std::byte> bytes) {
    switch (type) {
      case TWINBENCH_FLOAT64:
      case TWINBENCH_COMPLEX128:
        return add_reals<std::uint64_t>(bytes, 0x7FF0'0000'0000'0000, 0x7FF8'0000'0000'0000);
      case TWINBENCH_FLOAT32:
      case TWINBENCH_COMPLEX64:
        return add_reals<std::uint32_t>(bytes, 0x7F80'0000, 0x7FC0'0000);
      case TWINBENCH_FLOAT16:
        return add_reals<std::uint16_t>(bytes, 0x7C00, 0x7FFF);
      case TWINBENCH_BFLOAT16:
        return add_reals<std::uint16_t>(bytes, 0x7F80, 0x7FFF);
      case TWINBENCH_FLOAT8_E4M3:  // it has no infinity, so this is its largest number
        return add_reals<std::uint8_t>(bytes, 0x7E, 0x7F);
      case TWINBENCH_FLOAT8_E5M2:
        return add_reals<std::uint8_t>(bytes, 0x7C, 0x7F);
      default:
        return add(bytes);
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
    hasher.add_elements(array.layout.type, array.bytes());
  }
  return hasher.finish();
}

}  // namespace twinbench::harness
