#include "base/arrays.hpp"

#include <twinbench/sdk/element_types.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "base/files.hpp"

namespace twinbench::harness {
namespace {

Mapping map_pages(std::size_t bytes, int protection, int flags, int descriptor,
                  std::size_t offset) {
  const std::size_t length = std::max<std::size_t>(bytes, 1);
  void* address = mmap(nullptr, length, protection, flags, descriptor, static_cast<off_t>(offset));
  if (address == MAP_FAILED) {
    throw_system_error(fmt::format("cannot get {} bytes of memory", bytes));
  }
  return {static_cast<std::byte*>(address), [length](std::byte* data) { munmap(data, length); }};
}

}  // namespace

std::size_t ArrayLayout::bytes() const {
  constexpr std::size_t absurd = std::size_t{1} << 56;
  std::size_t total = sdk::detail::element_type(type).bytes;
  for (const std::int64_t extent : shape) {
    if (extent < 0 || __builtin_mul_overflow(total, extent, &total) || total > absurd) {
      throw std::invalid_argument(fmt::format("'{}' cannot be {}", name, describe()));
    }
  }
  return total;
}

std::string ArrayLayout::describe() const {
  return fmt::format("{}[{}]", sdk::detail::element_type(type).name, fmt::join(shape, ", "));
}

std::size_t physical_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

void require_room(const ArrayLayout& layout) {
  if (layout.bytes() > physical_memory()) {
    throw std::runtime_error(
        fmt::format("out of memory: '{}' needs {} bytes, and this machine has {}", layout.name,
                    layout.bytes(), physical_memory()));
  }
}

Mapping allocate_pages(std::size_t bytes) {
  Mapping pages = map_pages(bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(pages.get(), bytes, MADV_HUGEPAGE);  // only advice, so a refusal does not matter
  return pages;
}

Mapping allocate_array(const ArrayLayout& layout) {
  constexpr std::size_t most_from_heap = 64 << 10;
  if (layout.bytes() > most_from_heap) {
    require_room(layout);
    return allocate_pages(layout.bytes());
  }
  constexpr std::align_val_t alignment{array_alignment};
  auto* data = static_cast<std::byte*>(::operator new(layout.bytes(), alignment));
  std::fill_n(data, layout.bytes(), std::byte{});
  return {data, [](std::byte* kept) { ::operator delete(kept, alignment); }};
}

void require_fit(const ArrayLayout& given, const ArrayLayout& capacity, bool variable_length) {
  std::vector<std::int64_t> shape = given.shape;
  if (variable_length && !shape.empty() && !capacity.shape.empty()) {
    shape[0] = std::max(shape[0], capacity.shape[0]);
  }
  if (given.type != capacity.type || shape != capacity.shape) {
    throw std::runtime_error(fmt::format("the output '{}' has the wrong {}: it is {}, not {}",
                                         given.name, shape != capacity.shape ? "shape" : "type",
                                         given.describe(), capacity.describe()));
  }
}

ArrayView Pack::add(ArrayLayout layout) {
  return map_one(make_room(std::move(layout)), PROT_READ | PROT_WRITE);
}

std::vector<ArrayLayout> Pack::add_copies(std::span<const ArrayView> arrays) const {
  std::vector<ArrayLayout> layouts;
  for (const ArrayView& array : arrays) {
    layouts.push_back(make_room(array.layout));
    lseek(descriptor_, static_cast<off_t>(layouts.back().offset), SEEK_SET);
    write_all(descriptor_, array.bytes());
  }
  return layouts;
}

std::vector<ArrayView> Pack::map(const std::vector<ArrayLayout>& layouts) {
  std::vector<ArrayView> views;
  views.reserve(layouts.size());
  for (const ArrayLayout& layout : layouts) {
    views.push_back(map_one(layout, PROT_READ));
  }
  return views;
}

ArrayLayout Pack::make_room(ArrayLayout layout) const {
  require_room(layout);
  const off_t page = sysconf(_SC_PAGESIZE);
  const off_t end = lseek(descriptor_, 0, SEEK_END);
  const off_t pages = static_cast<off_t>(layout.bytes()) / page + 1;
  if (end < 0 || ftruncate(descriptor_, end + pages * page) != 0) {
    throw_system_error(fmt::format("cannot get {} bytes of memory", layout.bytes()));
  }
  layout.offset = static_cast<std::size_t>(end);
  return layout;
}

ArrayView Pack::map_one(ArrayLayout layout, int protection) {
  mappings_.push_back(
      map_pages(layout.bytes(), protection, MAP_SHARED, descriptor_, layout.offset));
  return {std::move(layout), mappings_.back().get()};
}

}  // namespace twinbench::harness
