// Arrays, and the files in memory that carry them between processes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace twinbench::harness {

struct ArrayLayout {
  std::string name;
  std::int32_t type = 0;  ///< TWINBENCH_INT32 and so on
  std::vector<std::int64_t> shape;
  std::size_t offset = 0;  ///< where its bytes lie in a pack

  bool operator==(const ArrayLayout&) const = default;

  /// Throws if the type is unknown, or the shape negative or absurdly large.
  [[nodiscard]] std::size_t bytes() const;

  /// "int32[4, 1000]"
  [[nodiscard]] std::string describe() const;
};

struct ArrayView {
  ArrayLayout layout;
  std::byte* data = nullptr;

  [[nodiscard]] std::span<std::byte> bytes() const { return {data, layout.bytes()}; }
};

/// Pages of memory, given back when the last copy goes.
using Mapping = std::shared_ptr<std::byte>;

std::size_t physical_memory();

/// Throws if the array is larger than this machine's memory. The system might grant it, and then
/// kill whatever process it likes once it is filled.
void require_room(const ArrayLayout& layout);

/// Zeroed memory of this process alone, on huge pages where the system has them.
Mapping allocate_pages(std::size_t bytes);

/// Zeroed memory for an array, with the alignment that plugins are promised. A small one costs no
/// call of the system.
Mapping allocate_array(const ArrayLayout& layout);

inline constexpr std::size_t array_alignment = 64;

/// Throws unless an output has its declared type, and the shape of `capacity` or an allowed shorter
/// one.
void require_fit(const ArrayLayout& given, const ArrayLayout& capacity, bool variable_length);

/// Arrays laid end to end in a file, each starting on a page. It does not own the descriptor, and
/// the views that it gives last as long as it does.
class Pack {
 public:
  explicit Pack(int descriptor) : descriptor_(descriptor) {}

  /// Adds a zeroed array to be filled through the view.
  ArrayView add(ArrayLayout layout);

  /// Adds copies of arrays, and returns where they lie.
  [[nodiscard]] std::vector<ArrayLayout> add_copies(std::span<const ArrayView> arrays) const;

  /// Read-only views of arrays that are in the file.
  std::vector<ArrayView> map(const std::vector<ArrayLayout>& layouts);

 private:
  [[nodiscard]] ArrayLayout make_room(ArrayLayout layout) const;
  ArrayView map_one(ArrayLayout layout, int protection);

  int descriptor_;
  std::vector<Mapping> mappings_;
};

}  // namespace twinbench::harness
