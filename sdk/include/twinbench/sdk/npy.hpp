// NumPy's .npy format (versions 1 to 3), for dense arrays. NumPy has no bfloat16 or fp8, so as
// with the package ml_dtypes, a file holds their bytes and does not say which they are.
#pragma once

#include <twinbench/sdk/element_types.hpp>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <istream>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace twinbench::sdk {

/// An array as read from a file: row-major, in this machine's byte order.
struct NpyArray {
  std::int32_t type = 0;  ///< TWINBENCH_FLOAT32 and so on
  std::vector<std::int64_t> shape;
  std::vector<std::byte> bytes;

  /// The elements, each converted by `static_cast`. Complex numbers do not become real ones.
  template <class Element>
  [[nodiscard]] std::vector<Element> as() const {
    return detail::visit_element_type(type, [&]<class Stored>(Stored stored) {
      std::vector<Element> result(bytes.size() / sizeof stored);
      for (std::size_t index = 0; index < result.size(); ++index) {
        std::memcpy(static_cast<void*>(&stored), &bytes[index * sizeof stored], sizeof stored);
        if constexpr (detail::is_complex<Stored> && !detail::is_complex<Element>) {
          throw std::runtime_error("the array holds complex numbers, where real ones are needed");
        } else {
          result[index] = static_cast<Element>(+stored);
        }
      }
      return result;
    });
  }
};

namespace detail {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// The text that follows `'key':` in a header, which is a Python dictionary.
inline std::string_view npy_field(std::string_view header, const std::string& key) {
  const std::size_t at = std::min(header.find("'" + key + "'"), header.find('"' + key + '"'));
  const std::size_t start =
      at == std::string_view::npos ? at : header.find_first_not_of(": \t", at + key.size() + 2);
  if (start == std::string_view::npos) {
    throw std::runtime_error("its header has no '" + key + "'");
  }
  return header.substr(start);
}

inline const ElementType& npy_type(std::string_view field, std::int32_t expected) {
  const bool quoted = field.starts_with('\'') || field.starts_with('"');
  const std::string_view code = quoted ? field.substr(1, field.find(field[0], 1) - 1) : "record";
  for (const ElementType& type : element_types) {
    if (code.size() >= 3 && (type.family != 'V' || type.code == expected) &&
        std::string_view("<>|=").find(code[0]) != std::string_view::npos &&
        code.substr(1) == type.family + std::to_string(type.bytes)) {
      return type;
    }
  }
  throw std::runtime_error("its elements are '" + std::string(code.substr(0, 16)) +
                           "'; save integers, floats, bools or complex numbers");
}

inline std::vector<std::int64_t> npy_shape(std::string_view field) {
  const std::size_t end = field.find(')');
  if (!field.starts_with('(') || end == std::string_view::npos) {
    throw std::runtime_error("its shape is not a tuple");
  }
  std::vector<std::int64_t> shape;
  constexpr std::string_view between = "(, L";  // Python 2 wrote long integers as 10L
  for (std::size_t at = field.find_first_not_of(between); at < end;
       at = field.find_first_not_of(between, at)) {
    std::int64_t extent = 0;
    const auto [stop, error] = std::from_chars(field.data() + at, field.data() + end, extent);
    if (error != std::errc{} || extent < 0) {
      throw std::runtime_error("its shape is not a tuple of sizes");
    }
    shape.push_back(extent);
    at = static_cast<std::size_t>(stop - field.data());
  }
  return shape;
}

inline std::string read_npy_header(std::istream& stream) {
  constexpr std::uint32_t longest_header = 65536;
  std::string start(npy_magic.size() + 2, '\0');
  if (!stream.read(start.data(), std::ssize(start)) || !start.starts_with(npy_magic)) {
    throw std::runtime_error(start.starts_with("PK")
                                 ? "it is an .npz archive; save one array with numpy.save"
                                 : "it is not a .npy file; save the array with numpy.save");
  }
  const int version = static_cast<unsigned char>(start[npy_magic.size()]);
  if (version < 1 || version > 3) {
    throw std::runtime_error("it has .npy version " + std::to_string(version) + ", not 1 to 3");
  }
  std::uint32_t length = 0;
  stream.read(reinterpret_cast<char*>(&length), version == 1 ? 2 : 4);
  std::string header(std::min(length, longest_header), '\0');
  if (length > longest_header || !stream.read(header.data(), std::ssize(header))) {
    throw std::runtime_error("its header is cut short or too long");
  }
  return header;
}

/// Reorders an array stored first index fastest, as Fortran, Julia and R do.
inline void to_row_major(NpyArray& array, std::size_t width) {
  std::vector<std::byte> ordered(array.bytes.size());
  for (std::size_t source = 0; source * width < ordered.size(); ++source) {
    std::size_t target = 0;
    std::size_t rest = source;
    for (const std::int64_t signed_extent : array.shape) {
      const auto extent = static_cast<std::size_t>(signed_extent);
      target = target * extent + rest % extent;
      rest /= extent;
    }
    std::memcpy(&ordered[target * width], &array.bytes[source * width], width);
  }
  array.bytes = std::move(ordered);
}

}  // namespace detail

/// Reads one array from a stream that can seek. Throws `std::runtime_error` with the cause.
/// Plain bytes are read only if `expected` is bfloat16 or an fp8 format, and then as that type.
inline NpyArray read_npy(std::istream& stream, std::int32_t expected = 0) {
  const std::string header = detail::read_npy_header(stream);
  const std::string_view description = detail::npy_field(header, "descr");
  const detail::ElementType& type = detail::npy_type(description, expected);
  NpyArray array{type.code, detail::npy_shape(detail::npy_field(header, "shape")), {}};

  const std::streampos start = stream.tellg();
  const auto present = static_cast<std::size_t>(stream.seekg(0, std::ios::end).tellg() - start);
  std::size_t needed = type.bytes;
  for (const std::int64_t extent : array.shape) {
    if (__builtin_mul_overflow(needed, extent, &needed)) {
      throw std::runtime_error("its shape is too large");
    }
  }
  if (needed != present) {
    throw std::runtime_error("its shape needs " + std::to_string(needed) +
                             " bytes of data, but it has " + std::to_string(present));
  }
  array.bytes.resize(needed);
  if (!stream.seekg(start).read(reinterpret_cast<char*>(array.bytes.data()),
                                static_cast<std::streamsize>(needed))) {
    throw std::runtime_error("its data cannot be read");
  }
  if (description[1] == '>') {
    const std::size_t width = type.family == 'c' ? type.bytes / 2 : type.bytes;
    for (std::size_t at = 0; at < needed; at += width) {
      std::ranges::reverse(std::span(array.bytes).subspan(at, width));
    }
  }
  if (detail::npy_field(header, "fortran_order").starts_with("True") && array.shape.size() > 1) {
    detail::to_row_major(array, type.bytes);
  }
  return array;
}

/// As above, from a file. The message of an error starts with the path.
inline NpyArray read_npy(const std::string& path, std::int32_t expected = 0) {
  std::ifstream stream(path, std::ios::binary);
  try {
    if (!stream) {
      throw std::runtime_error("it cannot be opened");
    }
    return read_npy(stream, expected);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

/// Writes a row-major array. Throws `std::runtime_error` if the file cannot be written.
inline void write_npy(const std::string& path, std::int32_t type,
                      std::span<const std::int64_t> shape, std::span<const std::byte> bytes) {
  const detail::ElementType& element = detail::element_type(type);
  std::string header = std::string("{'descr': '") + (element.bytes == 1 ? '|' : '<') +
                       element.family + std::to_string(element.bytes) +
                       "', 'fortran_order': False, 'shape': (";
  for (const std::int64_t extent : shape) {
    header += std::to_string(extent) + ", ";
  }
  header += "), }";
  constexpr std::size_t preamble = 10;
  constexpr std::size_t alignment = 64;
  header.append(alignment - 1 - (preamble + header.size()) % alignment, ' ').push_back('\n');

  std::ofstream stream(path, std::ios::binary);
  stream << detail::npy_magic << '\1' << '\0' << static_cast<char>(header.size() % 256)
         << static_cast<char>(header.size() / 256) << header;
  stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  stream.close();
  if (!stream) {
    throw std::runtime_error("cannot write " + path);
  }
}

}  // namespace twinbench::sdk
