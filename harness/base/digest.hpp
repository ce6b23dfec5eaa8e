// XXH3-128 digests, as 32 hexadecimal digits.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include <string_view>
#include "base/arrays.hpp"

namespace twinbench::harness {

std::string digest_bytes(std::span<const std::byte> bytes);

inline std::string digest_text(std::string_view text) {
  return digest_bytes(std::as_bytes(std::span(text)));
}

std::string digest_file(const std::filesystem::path& path);

/// Over each array's name, type, shape and bytes. All NaNs count as one, since devices differ in
/// the NaN that an invalid operation gives.
std::string digest_arrays(std::span<const ArrayView> arrays);

}  // namespace twinbench::harness
