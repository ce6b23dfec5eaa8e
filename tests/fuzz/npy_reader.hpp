// The SDK's reader of .npy files.
#pragma once

#include <twinbench/sdk/npy.hpp>

#include <sstream>

#include "fuzz/reader.hpp"

namespace twinbench::tests {

inline bool check_npy(const std::string& bytes) {
  sdk::NpyArray array;
  const FileInMemory given(bytes);
  try {
    array = sdk::read_npy(given.path());
  } catch (const std::runtime_error& error) {
    return refusal_naming(given.path(), error);
  }
  double elements = 1;
  for (const std::int64_t extent : array.shape) {
    require_that(extent >= 0, "no extent is negative");
    elements = extent == 0 || elements == 0 ? 0 : elements * static_cast<double>(extent);
  }
  require_that(static_cast<double>(array.as<double>().size()) == elements,
               "there are as many elements as the shape says");
  const FileInMemory written("");
  sdk::write_npy(written.path(), array.type, array.shape, array.bytes);
  const sdk::NpyArray again = sdk::read_npy(written.path());
  require_that(again.type == array.type && again.shape == array.shape && again.bytes == array.bytes,
               "an array that is written reads back the same");
  return true;
}

inline FuzzedReader npy_reader() {
  const auto file = [](char version, const std::string& header, std::size_t data_bytes) {
    std::string bytes = std::string("\x93NUMPY") + version + '\0';
    bytes.append(1, static_cast<char>(header.size())).append(version == 1 ? 1 : 3, '\0');
    bytes += header;
    for (std::size_t index = 0; index < data_bytes; ++index) {
      bytes += static_cast<char>(index * 37);
    }
    return bytes;
  };
  return {check_npy,
          {file(1, "{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }    \n", 48),
           file(2, "{'descr': '>i4', 'fortran_order': True, 'shape': (2L, 1L, 3L), }\n", 24),
           file(3, R"({"shape": (), "descr": "|u1", "fortran_order": False})", 1),
           file(1, "{'descr': '=f4', 'fortran_order': True, 'shape': (7, 0), }      \n", 0)},
          {"(", ")", ",", "'", "\"", "0", "1, ", "-1", "9223372036854775807", "True", "False", ">",
           "f2", "i8", "'shape': ", "PK"}};
}

}  // namespace twinbench::tests
