#include "bindings/dlpack.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include <twinbench/sdk/element_types.hpp>
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

// From dlpack.h, version 1.1.
constexpr std::int32_t host_device = 1;
constexpr std::int32_t gpu_device = 2;
constexpr std::int32_t pinned_device = 3;
constexpr std::int32_t managed_device = 13;

/// DLPack's code for each of `sdk::detail::element_types`.
constexpr std::array<std::uint8_t, sdk::detail::element_types.size()> tensor_codes{
    0, 1, 0, 1, 0, 1, 0, 1, 2, 2, 2, 4, 10, 12, 6, 5, 5};

struct Tensor {
  void* data;
  std::int32_t device_type;
  std::int32_t device_id;
  std::int32_t rank;
  std::uint8_t code;
  std::uint8_t bits;
  std::uint16_t lanes;
  std::int64_t* shape;
  std::int64_t* strides;  // in elements, or null
  std::uint64_t byte_offset;
  void* context;
  void (*deleter)(Tensor*);
};

struct LentTensor {
  HeldArray array;
  std::vector<std::int64_t> strides;
  Tensor tensor{};
};

}  // namespace

StridedArray read_tensor(const std::string& name, const void* tensor) {
  const Tensor& given = *static_cast<const Tensor*>(tensor);
  const auto* const type = std::ranges::find_if(sdk::detail::element_types, [&](const auto& some) {
    return tensor_codes.at(some.code - 1) == given.code && some.bytes * 8 == given.bits &&
           given.lanes == 1;
  });
  if (type == sdk::detail::element_types.end()) {
    throw std::invalid_argument(quote(name) + " has a type of element that twinbench lacks");
  }
  const bool on_gpu = given.device_type == gpu_device || given.device_type == managed_device;
  if (on_gpu ? given.device_id != 0
             : given.device_type != host_device && given.device_type != pinned_device) {
    throw std::invalid_argument(quote(name) +
                                " is neither on the host nor on the first visible GPU");
  }
  StridedArray array =
      StridedArray::in_row_order({{name, type->code, {given.shape, given.shape + given.rank}},
                                  static_cast<std::byte*>(given.data) + given.byte_offset});
  for (std::int32_t axis = 0; given.strides != nullptr && axis < given.rank; ++axis) {
    array.strides[axis] = given.strides[axis] * static_cast<std::int64_t>(type->bytes);
  }
  array.on_device = on_gpu;
  return array;
}

void* make_tensor(const HeldArray& array) {
  const sdk::detail::ElementType& type = sdk::detail::element_type(array.view.layout.type);
  auto* lent = new LentTensor{array, StridedArray::in_row_order(array.view).strides};
  for (std::int64_t& stride : lent->strides) {
    stride /= static_cast<std::int64_t>(type.bytes);
  }
  lent->tensor = {.data = array.view.data,
                  .device_type = array.on_device ? gpu_device : host_device,
                  .device_id = 0,
                  .rank = static_cast<std::int32_t>(lent->strides.size()),
                  .code = tensor_codes.at(type.code - 1),
                  .bits = static_cast<std::uint8_t>(type.bytes * 8),
                  .lanes = 1,
                  .shape = lent->array.view.layout.shape.data(),
                  .strides = lent->strides.data(),
                  .byte_offset = 0,
                  .context = lent,
                  .deleter = [](Tensor* self) { delete static_cast<LentTensor*>(self->context); }};
  return &lent->tensor;
}

void delete_tensor(void* tensor) {
  static_cast<Tensor*>(tensor)->deleter(static_cast<Tensor*>(tensor));
}

}  // namespace twinbench::harness
